import type * as z from "../lib/deps/zod.ts";

/**
 * Makes the compiler check that a schema describes exactly the interface `T`.
 *
 * Public types are declared rather than inferred, because JSR cannot publish `z.infer`.
 */
export function conform<T>(): <S extends z.ZodType<T>>(schema: S & Covers<S, T>) => S {
  return (schema) => schema;
}

type Covers<S extends z.ZodType, T> = [keyof T] extends [keyof z.output<S>]
  ? [keyof z.output<S>] extends [keyof T] ? unknown : never
  : never;
