/** Calls to an object in another thread. */
import { type Envelope, toFault } from "../../../base/fault.ts";

/** A method's name, and its arguments. */
export type Call = [method: string, args: unknown[]];

/** What a call gave, or threw. */
export type Answer = { value?: unknown; fault?: Envelope };

/** An interface whose methods may also answer at once. */
export type Served<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

/** The end that is called: starts the calls in order. Only the own properties of `methods` can be called. */
export function answering(methods: object): (calls: Call[]) => Promise<Answer[]> {
  const known = new Map<string, (...args: unknown[]) => unknown>(Object.entries(methods));
  return (calls) =>
    Promise.all(calls.map(async ([method, args]) => {
      try {
        return { value: await known.get(method)!(...args) };
      } catch (cause) {
        return { fault: toFault(cause).toJSON() };
      }
    }));
}
