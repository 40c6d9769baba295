// The one way in and out of every stored file: a JSON array of records that have an id and a time.
import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { TaskHelperError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { RunOptions } from "../progress.ts";
import { keepOriginal, scrubBackups } from "./backups.ts";
import { stringifyEntry } from "./exact-json.ts";
import { writeLedger } from "./ledger.ts";
import { LARGEST_FILE, listPieces, tooLarge } from "./list-file.ts";
import { withLock } from "./lock.ts";
import type { Store, StoredRecord } from "./record.ts";
import { followLinks, replaceFile } from "./replace.ts";
import {
  bytesOf,
  exactRecordOf,
  isRow,
  type Keep,
  recordOf,
  type Row,
  type Snapshot,
  takeSnapshot,
} from "./snapshot.ts";
import { storageError } from "./system-error.ts";

const TRIES = 5;

export interface Contents {
  rows: Row[];
  /** How many entries are of another kind. */
  others: number;
}

export interface Editor {
  rows: readonly Row[];
  /** Appends the record that `make` builds for the next id. */
  add: <R extends { id: number; timestamp: number }>(make: (id: number) => R) => R;
  /** `change` gets the record as stored, so that it can keep what it does not understand. */
  replace: (row: Row, change: (stored: StoredRecord) => JsonObject) => void;
}

type WriteOptions = RunOptions & Keep;

/** Reads without a lock and never writes. */
export function readStore(store: Store, keep: Keep = {}): Contents {
  try {
    const { rows, entries } = takeSnapshot({ ...store, path: followLinks(store.path) }, keep);
    return { rows, others: entries.length - rows.length };
  } catch (error) {
    throw storageError(error, "read", store.path);
  }
}

/** Fails now if a save would, for want of permission. Makes the folder, and returns the real path. */
export function prepareToWrite(store: Store): string {
  try {
    const path = followLinks(store.path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    accessSync(dirname(path), constants.W_OK);
    // A rename would replace even a file that its owner made read-only.
    if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
    return path;
  } catch (error) {
    throw storageError(error, "write", store.path);
  }
}

/** Runs `action` under the file's lock. It is synchronous, so an interrupt cannot split it. */
export async function whileLocked<T>(
  store: Store,
  action: (real: Store) => T,
  options: RunOptions,
): Promise<T> {
  const real = { ...store, path: prepareToWrite(store) };
  try {
    return await withLock(real.path, () => action(real), options);
  } catch (error) {
    throw storageError(error, "write", store.path);
  }
}

/** Lock, read again, change, replace. `change` may run twice, and writes nothing if it throws. */
export function updateStore<T>(
  store: Store,
  change: (editor: Editor) => T,
  options: WriteOptions = {},
): Promise<T> {
  const edit = (snapshot: Snapshot): { result: T; changed: boolean } => {
    let changed = false;
    const written = (json: Buffer): Pick<Row, "json" | "needs" | "picked"> => {
      changed = true;
      const record = JSON.parse(json.toString()) as unknown;
      const isPicked = isObject(record) && options.pick?.(record);
      return { json, needs: "nothing", picked: isPicked ? record : undefined };
    };
    const result = change({
      rows: snapshot.rows,
      add: (make) => {
        const record = make(++snapshot.lastId);
        const { id, timestamp } = record;
        const row: Row = { id, timestamp, ...written(stringifyEntry(record)) };
        snapshot.entries.push(row);
        snapshot.rows.push(row);
        return record;
      },
      replace: (row, revise) => {
        const json = stringifyEntry(revise(exactRecordOf(store.kind, row)));
        Object.assign(row, written(json));
      },
    });
    return { result, changed };
  };
  return whileLocked(store, (real) => transact(real, edit, options), options);
}

/** Every record of a file that is small enough to hold parsed. */
export function readRecords(store: Store): StoredRecord[] {
  return readStore(store, { pick: () => true }).rows.map((row) => recordOf(store.kind, row));
}

/** Removes the records that `choose` names, from the file and from its backups. */
export function removeFromStore(
  store: Store,
  choose: (rows: readonly Row[]) => Row[],
  options: RunOptions = {},
): Promise<StoredRecord[]> {
  const remove = (real: Store): StoredRecord[] => {
    // First every id is written down, so that none moves or comes free when the records go.
    const doomed = transact(
      real,
      ({ rows }) => {
        const result = choose(rows).map((row) => recordOf(store.kind, row));
        return { result, changed: result.length > 0 };
      },
      { ...options, needsLedger: true },
    );
    if (doomed.length === 0) return [];
    scrubBackups(real, doomed);
    const ids = new Set(doomed.map(({ id }) => id));
    const drop = (snapshot: Snapshot): { result: StoredRecord[]; changed: true } => {
      snapshot.entries = snapshot.entries.filter((entry) => !isRow(entry) || !ids.has(entry.id));
      return { result: doomed, changed: true };
    };
    return transact(real, drop, options);
  };
  return whileLocked(store, remove, options);
}

function transact<T>(
  store: Store,
  edit: (snapshot: Snapshot) => { result: T; changed: boolean },
  options: WriteOptions & { needsLedger?: boolean },
): T {
  for (let tries = 0; tries < TRIES; tries++) {
    // Editors, sync tools and the tutorial program take no lock.
    const seen = fingerprint(store.path);
    const snapshot = takeSnapshot(store, options);
    const { result, changed } = edit(snapshot);
    if (!changed || save(store, snapshot, options, () => fingerprint(store.path) === seen)) {
      return result;
    }
  }
  const message = `Another program keeps changing ${store.path}.`;
  throw new TaskHelperError("storage", message, "Try again when it has finished.");
}

export function save(
  { path, kind }: Store,
  snapshot: Snapshot,
  { onProgress, needsLedger }: RunOptions & { needsLedger?: boolean },
  isUnchanged?: () => boolean,
): boolean {
  const entries = snapshot.entries.map((entry) => bytesOf(kind, entry));
  if (entries.reduce((sum, { length }) => sum + length + 4, 2) > LARGEST_FILE) throw tooLarge(path);
  if (snapshot.original) {
    const backup = keepOriginal(path, snapshot.original);
    const message = `The file is now plain UTF-8 JSON. The original is kept as ${backup}.`;
    onProgress?.({ type: "notice", message });
  }
  if (!replaceFile(path, listPieces(entries), isUnchanged)) return false;

  const { lastId, ledger } = snapshot;
  const others = snapshot.entries.filter((entry) => !isRow(entry)).length;
  try {
    if (lastId !== ledger.lastId || others !== ledger.others) writeLedger(path, { lastId, others });
  } catch (error) {
    // The save stands: until a record is removed, the file itself holds the highest id.
    if (needsLedger) throw error;
  }
  return true;
}

function fingerprint(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
