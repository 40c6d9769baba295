// The one way in and out of every stored file: a JSON array of records that have an id and a time.
import { accessSync, constants, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { JsonObject } from "../json.ts";
import { notify, type RunOptions } from "../progress.ts";
import { toUtf8 } from "./decode.ts";
import {
  attempt,
  fingerprint,
  followLinks,
  LARGEST_FILE,
  readBytes,
  refused,
  replaceFile,
  storageError,
  tooLarge,
} from "./files.ts";
import { parseExact, stringifyEntry } from "./json-text.ts";
import { withLock } from "./lock.ts";
import {
  applyChanges,
  type Format,
  type Ledger,
  readId,
  readLedger,
  type StoredRecord,
  tidyRecord,
  withId,
  writeLedger,
} from "./record.ts";
import { copiesOf, keepBackup, salvage, scrubBackups } from "./repair.ts";
import {
  DamagedFile,
  type Edits,
  type ListFile,
  parseList,
  rewrite,
  splice,
  type Table,
} from "./table.ts";

export { applyChanges, readId, type StoredRecord, type Table };

const TRIES = 5;

interface Item {
  id: number;
  timestamp: number;
}

export interface Kind<T> extends Format {
  read: (record: StoredRecord, options: RunOptions) => T;
  /** The record to store for a changed item. By default only the keys that differ are replaced. */
  write?: (stored: StoredRecord, before: T, after: T) => JsonObject;
}

/** A file as it was read. An item is parsed only when it is selected. */
export interface Snapshot<T> {
  table: Table;
  /** The items in the rows that `choose` takes from the table. */
  select: (choose: (table: Table) => Iterable<number>) => T[];
  /** What `use` makes of each chosen record, which is not held. */
  map: <R>(choose: (table: Table) => Iterable<number>, use: (record: StoredRecord) => R) => R[];
}

/** Changes a file. It shows the file as it was read, without these changes. */
export interface Editor<T> extends Snapshot<T> {
  items: () => T[];
  /** Appends the item that `make` builds for the next id. */
  add: (make: (id: number) => T) => T;
  /** Replaces the item that was read with this id. */
  put: (item: T) => void;
  /** Removes an item, from the file's backups too. */
  drop: (id: number) => void;
}

/** Reads again, changes and replaces the file. `change` may run twice; if it throws nothing is written. */
type Update<T> = <R>(change: (editor: Editor<T>) => R) => R;

export interface Collection<T> {
  path: string;
  /** Takes no lock, and creates no folder. */
  open: (options?: RunOptions) => Snapshot<T>;
  read: (options?: RunOptions) => T[];
  update: <R>(change: (editor: Editor<T>) => R, options: RunOptions) => Promise<R>;
  /** Like `update`, but returns the file as it then is. */
  save: (change: (editor: Editor<T>) => void, options: RunOptions) => Promise<Snapshot<T>>;
  /** Holds the lock while `action` runs. An update is synchronous, so an interrupt cannot split it. */
  locked: <R>(action: (update: Update<T>) => R | Promise<R>, options: RunOptions) => Promise<R>;
  remove: (matches: (item: T) => boolean, options: RunOptions) => Promise<T[]>;
  /** Fails now if a save would, for want of permission. */
  checkWritable: () => void;
  /** Deletes what a killed save left behind and, if asked, the backups. */
  clearCopies: (options: RunOptions & { backups?: boolean | undefined }) => Promise<void>;
  /** Rewrites a damaged file with every whole entry in it, keeping the original beside it. */
  repair: (options: RunOptions) => Promise<Repair>;
}

export interface Repair {
  path: string;
  /** How many records the file has now. */
  recovered: number;
  /** How many were too broken, and are only in the original. */
  broken?: number;
  /** Records that shared an id, as both sides of a merge do, and were given a new one. */
  renumbered?: { id: number; was: number }[];
  /** Where the damaged bytes are kept. Absent if the file was sound. */
  original?: string;
}

export function collection<T extends Item>(path: string, kind: Kind<T>): Collection<T> {
  const open = (options: RunOptions = {}): Snapshot<T> => {
    try {
      return snapshotOf(load(followLinks(path), kind, options), kind, options);
    } catch (error) {
      throw storageError(error, "read", path);
    }
  };
  const lock = async <R>(
    action: (real: string) => R | Promise<R>,
    options: RunOptions,
  ): Promise<R> => {
    const real = prepareToWrite(path);
    try {
      return await withLock(real, () => action(real), options);
    } catch (error) {
      throw storageError(error, "write", path);
    }
  };
  const locked: Collection<T>["locked"] = (action, options) =>
    lock((real) => action((change) => transact(real, kind, change, options).result), options);
  const read = (options?: RunOptions): T[] => open(options).select(({ ids }) => ids.keys());
  const ifSound = (options: RunOptions): Repair | undefined => {
    try {
      return { path, recovered: open(options).table.ids.length };
    } catch (error) {
      if (error instanceof DamagedFile) return undefined;
      throw error;
    }
  };
  return {
    path,
    open,
    read,
    locked,
    update: (change, options) => locked((update) => update(change), options),
    save: (change, options) => lock((real) => transact(real, kind, change, options).saved, options),
    async remove(matches, options) {
      if (!read(options).some(matches)) return [];
      const dropMatches = ({ items, drop }: Editor<T>): T[] => {
        const doomed = items().filter(matches);
        for (const { id } of doomed) drop(id);
        return doomed;
      };
      return locked((update) => update(dropMatches), options);
    },
    checkWritable: () => void prepareToWrite(path),
    async clearCopies(options) {
      const doomed = (): string[] => {
        const { backups, leftovers } = copiesOf(attempt(() => followLinks(path)) ?? path);
        return options.backups ? [...leftovers, ...backups] : leftovers;
      };
      if (doomed().length === 0) return;
      await lock(() => doomed().forEach((copy) => rmSync(copy, { force: true })), options);
    },
    repair: async (options) =>
      ifSound(options) ?? lock((real) => ifSound(options) ?? repair(real, kind), options),
  };
}

/** Makes the folder, and returns the real path. */
function prepareToWrite(path: string): string {
  try {
    const real = followLinks(path);
    mkdirSync(dirname(real), { recursive: true, mode: 0o700 });
    accessSync(dirname(real), constants.W_OK);
    // A rename would replace even a file that its owner made read-only.
    if (existsSync(real)) accessSync(real, constants.R_OK | constants.W_OK);
    return real;
  } catch (error) {
    throw storageError(error, "write", path);
  }
}

interface Loaded extends ListFile {
  ledger: Ledger;
  fingerprint: string;
  /** The file's bytes, if a save cannot keep all that they hold. */
  original?: Buffer | undefined;
}

function load(path: string, format: Format, options: RunOptions): Loaded {
  // The ledger first: a save writes it last, so it is never newer than the file that we go on to read.
  const ledger = readLedger(path);
  const seen = fingerprint(path);
  const raw = readBytes(path);
  const { bytes, encoding } = toUtf8(raw);
  if (encoding !== "UTF-8") notify(options, "notUtf8", path, encoding);
  const list = parseList(path, format, bytes, ledger);
  const isLossy = list.hadComments || !encoding.startsWith("UTF-");
  return { ...list, ledger, fingerprint: seen, original: isLossy ? raw : undefined };
}

const entryAt = ({ bytes, table }: ListFile, row: number): Buffer =>
  bytes.subarray(table.starts[row], table.ends[row]);

const recordOf = (format: Format, entry: unknown, id: number): StoredRecord =>
  withId(tidyRecord(format, entry)!, id);

/** One object for each item, however often it is selected. */
function snapshotOf<T>(
  list: ListFile,
  kind: Kind<T>,
  options: RunOptions,
  entry = (row: number) => entryAt(list, row),
): Snapshot<T> {
  const { table } = list;
  const items = new Map<number, T>();
  const recordAt = (row: number): StoredRecord =>
    recordOf(kind, JSON.parse(entry(row).toString()), table.ids[row]!);
  const itemAt = (row: number): T => {
    const item = items.get(row) ?? kind.read(recordAt(row), options);
    items.set(row, item);
    return item;
  };
  return {
    table,
    select: (choose) => Array.from(choose(table), itemAt),
    map: (choose, use) => Array.from(choose(table), (row) => use(recordAt(row))),
  };
}

function transact<T extends Item, R>(
  path: string,
  kind: Kind<T>,
  change: (editor: Editor<T>) => R,
  options: RunOptions,
): { result: R; saved: Snapshot<T> } {
  for (let tries = 0; tries < TRIES; tries++) {
    const file = load(path, kind, options);
    const { editor, edits, dropped, lastId } = edit(file, kind);
    const result = change(editor);
    if (edits.size === 0) return { result, saved: snapshotOf(file, kind, options) };
    if (file.original) notify(options, "originalKept", keepBackup(path, file.original));
    // Every id is written down first, so that none moves or comes free when records go.
    if (dropped.length > 0 && !file.table.isTidy) {
      write(file, new Map(), file.table.lastId);
      continue;
    }
    if (dropped.length > 0) {
      writeLedger(path, file.table);
      scrubBackups(file, dropped);
    }
    const written = write(file, edits, lastId());
    if (written) return { result, saved: snapshotOf(written.list, kind, options, written.entry) };
  }
  throw refused(path, "keeps being changed by another program", "Try again when it has finished.");
}

function edit<T extends Item>(
  file: ListFile,
  kind: Kind<T>,
): { editor: Editor<T>; edits: Edits; dropped: StoredRecord[]; lastId: () => number } {
  const { ids } = file.table;
  const { table, select, map } = snapshotOf(file, kind, {});
  const rows = new Map<number, number>();
  ids.forEach((id, row) => rows.set(id, row));
  const edits: Edits = new Map();
  const dropped: StoredRecord[] = [];
  let added = 0;
  // Numbers too long for JavaScript keep their digits.
  const stored = (row: number): StoredRecord =>
    recordOf(kind, parseExact(entryAt(file, row).toString()), ids[row]!);
  const editor: Editor<T> = {
    table,
    select,
    map,
    items: () => select(() => ids.keys()),
    add(make) {
      const item = make(table.lastId + added + 1);
      edits.set(ids.length + added++, stringifyEntry(item));
      return item;
    },
    put(item) {
      const row = rows.get(item.id)!;
      const [before] = select(() => [row]);
      edits.set(row, stringifyEntry((kind.write ?? applyChanges)(stored(row), before!, item)));
    },
    drop(id) {
      const row = rows.get(id)!;
      dropped.push(stored(row));
      edits.set(row, undefined);
    },
  };
  return { editor, edits, dropped, lastId: () => table.lastId + added };
}

/** Undefined if the file has changed meanwhile: editors, sync tools and the tutorial program take no lock. */
function write(
  file: Loaded,
  edits: Edits,
  lastId: number,
): { list: ListFile; entry: (row: number) => Buffer } | undefined {
  const { path, format, ledger } = file;
  const { isTidy, ids, others } = file.table;
  let pieces: Buffer[];
  let list: ListFile;
  let entry: (row: number) => Buffer;
  if (isTidy && ids.length > 0 && edits.size > 0 && [...edits.values()].every(Boolean)) {
    const spliced = splice(file, edits);
    pieces = spliced.pieces;
    list = { ...file, table: { ...spliced.table, lastId } };
    entry = (row) => edits.get(row) ?? entryAt(file, row);
  } else {
    list = parseList(path, format, rewrite(file, edits), { lastId, others });
    pieces = [list.bytes];
    entry = (row) => entryAt(list, row);
  }
  if (pieces.reduce((sum, { length }) => sum + length, 0) > LARGEST_FILE) throw tooLarge(path);
  if (!replaceFile(path, pieces, () => fingerprint(path) === file.fingerprint)) return undefined;
  // The save stands without it: until a record is removed, the file itself holds the highest id.
  if (lastId !== ledger.lastId || others !== ledger.others)
    attempt(() => writeLedger(path, list.table));
  return { list, entry };
}

function repair(path: string, format: Format): Repair {
  const seen = { ledger: readLedger(path), fingerprint: fingerprint(path) };
  const { list, raw, broken } = salvage(path, format);
  const original = keepBackup(path, raw);
  if (!write({ ...list, ...seen }, new Map(), list.table.lastId)) {
    throw refused(path, "was changed during the repair", "Try again.");
  }
  const renumbered = [...list.table.ids].flatMap((id, row) => {
    const was = readId(tidyRecord(format, JSON.parse(entryAt(list, row).toString()))?.id);
    return was === undefined || was === id ? [] : { id, was };
  });
  return { path, recovered: list.table.ids.length, broken, renumbered, original };
}
