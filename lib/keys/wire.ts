/** The data types of RFC 4251, of which keys, certificates and login messages are made. */

import { Buffer } from "node:buffer";

/** Joins fields: a number is one byte, and text or bytes follow their length. */
export function encode(...fields: (number | string | Uint8Array)[]): Buffer {
  return Buffer.concat(fields.flatMap((field) => {
    if (typeof field === "number") return [Uint8Array.of(field)];
    const bytes = typeof field === "string" ? Buffer.from(field) : field;
    return [uint32(bytes.length), bytes];
  }));
}

/** Four bytes, most significant first. */
export function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** An unsigned big-endian number in SSH's signed, shortest form. */
export function mpint(magnitude: Buffer): Buffer {
  const digits = magnitude.subarray(magnitude.findIndex((byte) => byte !== 0));
  return digits[0] & 0x80 ? Buffer.concat([Uint8Array.of(0), digits]) : digits;
}

/** An unsigned big-endian number in exactly `size` bytes. Throws if it does not fit. */
export function padded(number: Buffer, size: number): Buffer {
  const digits = number[0] === 0 ? number.subarray(1) : number;
  return Buffer.concat([Buffer.alloc(size - digits.length), digits]);
}

/** Reads fields in order. Every method throws a `RangeError` when the data ends too soon. */
export interface Reader {
  raw(length: number): Buffer;
  uint32(): number;
  bytes(): Buffer;
  text(): string;
  names(): string[];
  /** How many bytes have been read. */
  offset(): number;
}

/** Starts reading `data` at `offset`. */
export function reader(data: Buffer, offset = 0): Reader {
  const skip = (length: number) => {
    if (offset + length > data.length) throw new RangeError("the data is cut short");
    return (offset += length) - length;
  };
  const raw = (length: number) => data.subarray(skip(length), offset);
  const uint32 = () => data.readUInt32BE(skip(4));
  const bytes = () => raw(uint32());
  const text = () => bytes().toString();
  return {
    raw,
    uint32,
    bytes,
    text,
    names: () => text().split(",").filter(Boolean),
    offset: () => offset,
  };
}
