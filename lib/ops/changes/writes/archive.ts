/** Writes a tar archive whose size is known before any file is read. Pure. */
import { concat, utf8 } from "../../../base/bytes.ts";
import type { LocalEntry, Piece } from "./sources.ts";

const BLOCK = 512;
const NAME_BYTES = 100;
const TYPES = { file: "0", symlink: "2", dir: "5", other: "0" };
const ENCODER = new TextEncoder();
const ZEROS = new Uint8Array(2 * BLOCK);

/** What goes into an archive, at `path`. */
export type Member = Pick<LocalEntry, "path" | "kind" | "mode" | "mtime" | "target" | keyof Piece>;

/** An archive in GNU's format, which BusyBox and the BSDs read too. */
export function archive(members: Member[]): Piece {
  const sizeOf = (member: Member) =>
    longNames(member).reduce((sum, { length }) => sum + length, BLOCK + padded(member.size));
  return {
    size: members.reduce((sum, member) => sum + sizeOf(member), ZEROS.length),
    *chunks() {
      for (const member of members) {
        yield* longNames(member);
        yield header(TYPES[member.kind], member);
        yield* member.chunks();
        yield ZEROS.subarray(0, padded(member.size) - member.size);
      }
      yield ZEROS;
    },
  };
}

/** A name or a target that does not fit in the header goes before it, as an entry of its own. */
function longNames({ path, target = "" }: Member): Uint8Array[] {
  return Object.entries({ K: target, L: path }).flatMap(([type, text]) => {
    const name = utf8(text);
    if (name.length < NAME_BYTES) return [];
    const size = name.length + 1;
    const head = header(type, { path: "././@LongLink", size, mode: 0, mtime: 0 });
    return concat([head, name, ZEROS.subarray(0, padded(size) - name.length)]);
  });
}

function header(
  type: string,
  { path, target = "", size, mode, mtime }: Omit<Member, "kind" | "chunks">,
): Uint8Array {
  const block = new Uint8Array(BLOCK);
  const put = (at: number, length: number, text: string) =>
    ENCODER.encodeInto(text, block.subarray(at, at + length));
  const octal = (at: number, length: number, value: number) =>
    put(at, length - 1, value.toString(8).padStart(length - 1, "0"));
  put(0, NAME_BYTES, path);
  octal(100, 8, mode);
  octal(108, 8, 0);
  octal(116, 8, 0);
  if (size < 8 ** 11) octal(124, 12, size);
  else {
    // From 8 GiB on, a size is binary.
    block[124] = 0x80;
    new DataView(block.buffer).setBigUint64(128, BigInt(size));
  }
  octal(136, 12, Math.max(0, mtime));
  put(148, 9, " ".repeat(8) + type);
  put(157, NAME_BYTES, target);
  put(257, 7, "ustar  ");
  let sum = 0;
  for (let at = 0; at < BLOCK; at++) sum += block[at];
  octal(148, 7, sum);
  block[154] = 0;
  return block;
}

function padded(size: number): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}
