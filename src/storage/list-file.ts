import { readFileSync, statSync } from "node:fs";
import { TaskHelperError } from "../errors.ts";
import { isObject } from "../json.ts";
import { toUtf8 } from "./decode.ts";
import { toStrictJson } from "./loose-json.ts";
import type { Store } from "./record.ts";
import { DEEPEST, scanList } from "./scan.ts";

export const LARGEST_FILE = 400_000_000;
/** In one entry. Parsed, an empty object takes twenty times its bytes. */
const MOST_CONTAINERS = 1_000_000;

export interface ListFile<T> {
  entries: T[];
  /** The file's bytes, if a save cannot keep all that they hold. */
  original: Buffer | undefined;
}

/** A file that `repair` can help with. */
export class DamagedFile extends TaskHelperError {}

/** A stored file's bytes. One that does not exist yet is empty. */
export function readBytes(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return Buffer.alloc(0);
  if (!stats.isFile()) {
    throw new TaskHelperError("storage", `${path} is not a file.`, "Move it away, or use --dir.");
  }
  if (stats.size > LARGEST_FILE) throw tooLarge(path);
  return readFileSync(path);
}

/** An entry of a list. `parse` throws if it is not valid. */
export interface Entry {
  json: Buffer;
  /** False if comments or trailing commas were blanked out of the file. */
  isAsWritten: boolean;
  /** Latin-1 is faster, and gives the right structure, numbers and ASCII text. */
  parse: (encoding: "utf8" | "latin1") => unknown;
}

/** Reads a JSON array as people save it. `read` must parse each entry that it is given. */
export function parseList<T>(store: Store, raw: Buffer, read: (entry: Entry) => T): ListFile<T> {
  const { bytes, guessed } = decode(store.path, raw);
  const entriesOf = (list: Buffer): T[] => {
    const entries: T[] = [];
    scanList(list, (start, { end, keys, containers }) => {
      if (containers > MOST_CONTAINERS) {
        const message = `An entry of ${store.path} is over the limit of a million lists and objects.`;
        throw new TaskHelperError("storage", message, "Remove that entry, or move the file away.");
      }
      const json = list.subarray(start, end);
      const parse: Entry["parse"] = (encoding) => {
        const value = JSON.parse(json.toString(encoding)) as unknown;
        // Two entries that a merge ran together are valid JSON, and the second hides the first.
        if (!isObject(value) || Object.keys(value).length === keys) return value;
        throw damaged(store.path, "an entry has the same key twice", list, start);
      };
      entries.push(read({ json, isAsWritten: list === bytes, parse }));
    });
    return entries;
  };

  try {
    return { entries: entriesOf(bytes), original: guessed ? raw : undefined };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const loose = toStrictJson(bytes);
  if ("fault" in loose) {
    if (!loose.tooDeep) throw damaged(store.path, loose.fault, bytes, loose.offset);
    const message = `${store.path} is nested deeper than the limit of ${DEEPEST} levels.`;
    throw new TaskHelperError("storage", message, "Flatten that entry, or move the file away.");
  }
  try {
    const original = guessed || loose.hadComments ? raw : undefined;
    return { entries: entriesOf(loose.strict), original };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    if (!bytes.includes(`"${store.kind.textKey}"`)) throw notOurs(store);
    throw damaged(store.path, "it is not a list", bytes, 0);
  }
}

/** The pieces of an indented JSON array. */
export function* listPieces(entries: Buffer[]): Generator<Buffer> {
  const [open, between] = [Buffer.from("[\n  "), Buffer.from(",\n  ")];
  for (let at = 0; at < entries.length;) {
    const first = entries[at]!;
    let end = first.byteOffset + first.length;
    yield at === 0 ? open : between;
    // Entries that still lie side by side, as they were read, go out as one piece.
    const memory = new Uint8Array(first.buffer);
    const follows = ({ buffer, byteOffset }: Buffer): boolean =>
      buffer === first.buffer &&
      byteOffset === end + between.length &&
      between.every((byte, offset) => memory[end + offset] === byte);
    while (++at < entries.length && follows(entries[at]!))
      end += between.length + entries[at]!.length;
    yield Buffer.from(first.buffer, first.byteOffset, end - first.byteOffset);
  }
  yield Buffer.from(entries.length > 0 ? "\n]\n" : "[]\n");
}

export function decode(path: string, raw: Buffer): { bytes: Buffer; guessed: boolean } {
  const decoded = toUtf8(raw);
  if (decoded) return decoded;
  const message = `${path} is not text in UTF-8, UTF-16 or Windows-1252.`;
  throw new TaskHelperError("storage", message, "Open it in an editor and save it as UTF-8.");
}

export function notOurs({ path, kind }: Store): TaskHelperError {
  return new TaskHelperError(
    "storage",
    `${path} is not a ${kind.title}, so it was left alone.`,
    "Move it away, or choose another folder with --dir.",
  );
}

export function tooLarge(path: string): TaskHelperError {
  return new TaskHelperError(
    "storage",
    `${path} is over the limit of 400 MB.`,
    "Move it away to start a new one; nothing in it was changed.",
  );
}

function damaged(path: string, fault: string, bytes: Buffer, offset: number): DamagedFile {
  let line = 1;
  for (let at = bytes.indexOf(10); at >= 0 && at < offset; at = bytes.indexOf(10, at + 1)) line++;
  const column = offset - bytes.subarray(0, offset).lastIndexOf(10);
  return new DamagedFile(
    "storage",
    `${path} is damaged at line ${line}, column ${column}: ${fault}.`,
    "Run `task-helper repair`, which keeps the original and recovers every whole entry.",
  );
}
