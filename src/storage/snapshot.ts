import { isObject, type JsonObject } from "../json.ts";
import { parseExact, stringifyEntry } from "./exact-json.ts";
import { type Ledger, readLedger } from "./ledger.ts";
import { notOurs, parseList, readBytes } from "./list-file.ts";
import { type Kind, readId, type Store, type StoredRecord, tidyRecord, withId } from "./record.ts";

/** So many entries of another kind mean another program's file, which need not be read to its end. */
const MOST_OTHERS = 100_000;
const OUR_START = Buffer.from('{\n    "');
const OUR_END = Buffer.from("\n  }");

/** A record, held as its bytes: parsed again only if it is needed. */
export interface Row {
  id: number;
  timestamp: number;
  json: Buffer;
  /** What a save must do to `json` first. */
  needs: "nothing" | "id" | "rewrite";
  /** The parsed record, if the reader picked it. */
  picked?: JsonObject | undefined;
  /** The words to search, if the reader asked for them. */
  words?: string | undefined;
}

/** A file at one moment. An entry of another kind is just its bytes. */
export interface Snapshot {
  entries: (Row | Buffer)[];
  rows: Row[];
  ledger: Ledger;
  lastId: number;
  original: Buffer | undefined;
}

/** What to hold on to from the one pass that parses every record. */
export interface Keep {
  /** Must judge by ASCII alone. */
  pick?: ((record: JsonObject) => boolean) | undefined;
  words?: ((record: JsonObject) => string) | undefined;
}

export function takeSnapshot(store: Store, keep: Keep): Snapshot {
  // The ledger first: a save writes it last, so it is never newer than the file we go on to read.
  const ledger = readLedger(store.path);
  return parseSnapshot(store, readBytes(store.path), ledger, keep);
}

export function parseSnapshot(
  store: Store,
  raw: Buffer,
  ledger: Ledger,
  { pick, words }: Keep = {},
): Snapshot {
  let others = 0;
  let wasPicked = false;
  const tidy = (value: unknown): ReturnType<typeof tidyRecord> =>
    isObject(value) ? tidyRecord(store.kind, value) : undefined;
  const { entries, original } = parseList(
    store,
    raw,
    ({ json, isAsWritten, parse }): Row | Buffer => {
      // Only the words that are kept need decoding, and picked records come in runs.
      const isDecoded = wasPicked || words !== undefined;
      const value = parse(isDecoded ? "utf8" : "latin1");
      const record = tidy(value);
      if (!record && ++others > MOST_OTHERS) throw notOurs(store);
      if (!record) return json;
      const id = readId(record.id) ?? 0;
      const isTidy = record === value && isAsWritten && isOurLayout(json);
      const needs =
        isTidy && id && id === record.id
          ? "nothing"
          : isTidy && !("id" in record)
            ? "id"
            : "rewrite";
      wasPicked = pick?.(record) ?? false;
      const picked = wasPicked ? (isDecoded ? record : tidy(parse("utf8"))) : undefined;
      return { id, timestamp: record.timestamp, json, needs, picked, words: words?.(record) };
    },
  );
  const rows = entries.filter(isRow);
  if (rows.length === 0 && entries.length > ledger.others) throw notOurs(store);
  return { entries, rows, ledger, lastId: assignIds(rows, ledger.lastId), original };
}

export function isRow(entry: Row | Buffer): entry is Row {
  return "needs" in entry;
}

/** The same file always gives the same ids, and the next save writes them down. */
function assignIds(rows: Row[], issued: number): number {
  let lastId = issued;
  const taken = new Set<number>();
  const unnumbered: Row[] = [];
  for (const row of rows) {
    if (row.id === 0 || taken.has(row.id)) unnumbered.push(row);
    taken.add(row.id);
    lastId = Math.max(lastId, row.id);
  }
  for (const row of unnumbered.toSorted((a, b) => a.timestamp - b.timestamp)) {
    if (row.needs === "nothing") row.needs = "rewrite";
    row.id = ++lastId;
  }
  return lastId;
}

export function recordOf(kind: Kind, row: Row): StoredRecord {
  return toRecord(kind, row, row.picked ?? JSON.parse(row.json.toString()));
}

/** For writing back: numbers too long for JavaScript keep their digits. */
export function exactRecordOf(kind: Kind, row: Row): StoredRecord {
  return toRecord(kind, row, parseExact(row.json.toString()));
}

function toRecord(kind: Kind, { id }: Row, value: unknown): StoredRecord {
  return withId((isObject(value) ? tidyRecord(kind, value) : undefined)!, id);
}

/** An entry's bytes as they should be stored. */
export function bytesOf(kind: Kind, entry: Row | Buffer): Buffer {
  if (!isRow(entry)) return entry;
  const { json, needs, id } = entry;
  if (needs === "nothing") return json;
  if (needs === "rewrite") return stringifyEntry(exactRecordOf(kind, entry));
  return Buffer.concat([json.subarray(0, -OUR_END.length), Buffer.from(`,\n    "id": ${id}\n  }`)]);
}

function isOurLayout(json: Buffer): boolean {
  const tail = json.length - OUR_END.length;
  return (
    OUR_START.every((byte, at) => json[at] === byte) &&
    OUR_END.every((byte, at) => json[tail + at] === byte)
  );
}

/** The rows of these records. */
export function among(rows: readonly Row[], records: { id: number }[]): Row[] {
  const ids = new Set(records.map(({ id }) => id));
  return rows.filter(({ id }) => ids.has(id));
}
