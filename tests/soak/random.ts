import { createHash } from "node:crypto";

/** Choices that follow from a name alone. */
export class Random {
  #draws = 0;

  constructor(private readonly name: string) {}

  bytes(outputLength: number): Uint8Array {
    const hash = createHash("shake128", { outputLength }).update(`${this.name} ${this.#draws++}`);
    return new Uint8Array(hash.digest());
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return Math.floor(new DataView(this.bytes(4).buffer).getUint32(0) / 2 ** 32 * limit);
  }

  /** A size from 1 to `limit`, small as often as large. */
  size(limit: number): number {
    return Math.round(limit ** (this.below(1001) / 1000));
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(choices: T[]): T {
    return choices[this.below(choices.length)];
  }

  /** A key of `weights`, as often as its share of their sum. */
  weighted(weights: Record<string, number>): string {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }
}
