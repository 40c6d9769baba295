import type { JsonObject } from "../json.ts";
import { unmark } from "./exact-json.ts";

/** What the records of one file have in common, beyond an `id` and a `timestamp`. */
export interface Kind {
  /** For messages: "plan history". */
  title: string;
  /** The key that holds a record's own words, by which it is known in a backup. */
  textKey: string;
  /**
   * The record as it should be stored: the same object if it already is. Undefined for an entry
   * that is not of this kind, which is then kept as it is.
   */
  tidy: (record: JsonObject) => JsonObject | undefined;
}

export interface Store {
  path: string;
  kind: Kind;
}

export type StoredRecord = JsonObject & { id: number; timestamp: number };

/** Year 5138 in seconds, but 1973 in milliseconds. */
const LARGEST_SECONDS = 1e11;

/** A whole number from 1 up, also when it was typed in quotes. */
export function readId(value: unknown): number | undefined {
  const id = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return typeof id === "number" && Number.isInteger(id) && id > 0 && id < 1e15 ? id : undefined;
}

/** Unix seconds from seconds, milliseconds or an ISO date. 01/02/2025 is not guessed at. */
function readTimestamp(stored: unknown): number | undefined {
  let value = unmark(stored);
  if (typeof value === "string") {
    const text = value.trim();
    if (/^\d{4}([-/])\d\d\1\d\d(?!\d)/.test(text)) value = Date.parse(text) / 1000;
    else if (/^\d+(\.\d+)?$/.test(text)) value = Number(text);
  }
  if (typeof value !== "number" || !Number.isFinite(value) || value < -LARGEST_SECONDS / 10)
    return undefined;
  let seconds = value;
  while (seconds > LARGEST_SECONDS) seconds /= 1000;
  return seconds;
}

/** `kind.tidy`, and a numeric timestamp. What cannot be read is kept under another key. */
export function tidyRecord(
  kind: Kind,
  entry: JsonObject,
): (JsonObject & { timestamp: number }) | undefined {
  const record = kind.tidy(entry);
  if (!record) return undefined;
  const timestamp = readTimestamp(record.timestamp);
  if (hasTimestamp(record, timestamp)) return record;
  if (timestamp !== undefined) return { ...record, timestamp };
  return { ...record, timestamp: 0, originalTimestamp: record.timestamp };
}

function hasTimestamp(
  record: JsonObject,
  timestamp: number | undefined,
): record is JsonObject & { timestamp: number } {
  return timestamp !== undefined && record.timestamp === timestamp;
}

/** Gives a record its id. Another program's id, or one already taken, is kept under another key. */
export function withId<R extends JsonObject>(record: R, id: number): R & { id: number } {
  if (hasId(record, id)) return record;
  const isReplaced = record.id !== undefined && readId(record.id) !== id;
  return { ...record, id, ...(isReplaced && { originalId: record.id }) };
}

function hasId<R extends JsonObject>(record: R, id: number): record is R & { id: number } {
  return record.id === id;
}

/** A file whose records need no tidying: each is ours if it has text under `textKey`. */
export function simpleStore(path: string, title: string, textKey: string): Store {
  const tidy: Kind["tidy"] = (record) => (typeof record[textKey] === "string" ? record : undefined);
  return { path, kind: { title, textKey, tidy } };
}
