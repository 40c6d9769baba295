// Vectors can always be made again, so they live in a plain binary file for each model, which is
// thrown away if it makes no sense. A record is the digest of a text, its item's id and its vector.
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../errors.ts";
import { digest } from "../../json.ts";
import type { RunOptions } from "../../progress.ts";
import { replaceFile, storageError } from "../../storage/files.ts";
import { withLock } from "../../storage/lock.ts";

const [HEADER, KEY, OWNER] = [4, 24, 16];

export interface Cached {
  /** The id of the item whose text it is, by which it is forgotten. */
  owner: string;
  vector: Int8Array;
}

/** By `keyOf` their text. */
export type Vectors = Map<string, Cached>;

export const keyOf = (text: string): string => digest(text).slice(0, KEY);

const cacheFolder = (folder: string): string => join(folder, "vectors");
const cacheFile = (folder: string, model: string): string =>
  join(cacheFolder(folder), `${keyOf(model)}.bin`);

/** Only direction matters, so a byte for each dimension is enough. */
export function quantise(values: number[]): Int8Array {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return new Int8Array(values.map((value) => Math.round((value / largest) * 127)));
}

export function readVectors(folder: string, model: string): Vectors {
  return read(cacheFile(folder, model));
}

export function addVectors(
  folder: string,
  model: string,
  fresh: Vectors,
  options: RunOptions,
): Promise<void> {
  const length = [...fresh.values()][0]?.vector.length;
  // A server can put another model behind the same name.
  const keep = ({ vector }: Cached): boolean => vector.length === length;
  return rewrite(cacheFile(folder, model), keep, fresh, options);
}

/** Removes the vectors of these items, for every model. */
export async function dropVectors(
  folder: string,
  owners: string[],
  options: RunOptions,
): Promise<void> {
  if (owners.length === 0) return;
  const doomed = new Set(owners);
  const names = filesIn(cacheFolder(folder)).flatMap((name) => /^\w+\.bin/.exec(name) ?? []);
  for (const name of new Set(names)) {
    await rewrite(
      join(cacheFolder(folder), name),
      ({ owner }) => !doomed.has(owner),
      new Map(),
      options,
    );
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return [];
    throw storageError(error, "read", folder);
  }
}

async function rewrite(
  path: string,
  keep: (cached: Cached) => boolean,
  fresh: Vectors,
  options: RunOptions,
): Promise<void> {
  const write = (): void => {
    const entries = [
      ...[...read(path)].filter(([key, cached]) => keep(cached) && !fresh.has(key)),
      ...fresh,
    ];
    const header = Buffer.alloc(HEADER);
    header.writeUInt32LE(entries[0]?.[1].vector.length ?? 0);
    const records = entries.flatMap(([key, { owner, vector }]) => [
      Buffer.from(key + owner.padEnd(OWNER), "latin1"),
      new Uint8Array(vector.buffer, vector.byteOffset, vector.length),
    ]);
    replaceFile(path, [header, ...records]);
    if (entries.length === 0) rmSync(path);
  };
  try {
    mkdirSync(join(path, ".."), { recursive: true, mode: 0o700 });
    await withLock(path, write, options);
  } catch (error) {
    throw storageError(error, "write", path);
  }
}

function read(path: string): Vectors {
  const vectors: Vectors = new Map();
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return vectors;
  }
  const dimensions = bytes.length > HEADER ? bytes.readUInt32LE() : 0;
  const size = KEY + OWNER + dimensions;
  if (dimensions === 0 || (bytes.length - HEADER) % size !== 0) return vectors;
  for (let at = HEADER; at < bytes.length; at += size) {
    vectors.set(bytes.toString("latin1", at, at + KEY), {
      owner: bytes.toString("latin1", at + KEY, at + KEY + OWNER).trimEnd(),
      vector: new Int8Array(bytes.buffer, bytes.byteOffset + at + KEY + OWNER, dimensions),
    });
  }
  return vectors;
}
