import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "../json.ts";
import { toUtf8 } from "./decode.ts";
import { type Kind, readId, type Store, type StoredRecord, tidyRecord } from "./record.ts";
import { replaceFile } from "./replace.ts";
import { sidesOf, wholeObjects } from "./salvage.ts";

/** Keeps a file's bytes beside it, under a name that no other backup has. */
export function keepOriginal(path: string, bytes: Buffer): string {
  for (let number = 1; ; number++) {
    const backup = `${path}.original-${number}`;
    if (!existsSync(backup)) replaceFile(backup, [bytes]);
    if (readFileSync(backup).equals(bytes)) return backup;
  }
}

/** Cuts records out of every backup, and leaves the rest, which may be all that remains of others. */
export function scrubBackups({ path, kind }: Store, records: StoredRecord[]): void {
  for (const backup of backupsOf(path)) {
    if (backup.endsWith(".tmp")) {
      rmSync(backup, { force: true });
      continue;
    }
    const raw = readFileSync(backup);
    const sides = sidesOf(toUtf8(raw)?.bytes ?? raw);
    const scrubbed = Buffer.concat(sides.flatMap((side) => without(records, side, kind)));
    if (!scrubbed.equals(Buffer.concat(sides))) replaceFile(backup, [scrubbed]);
  }
}

export function clearBackups({ path }: Store): void {
  for (const backup of backupsOf(path)) rmSync(backup, { force: true });
}

/** With any that a crash left half written, which come first. */
function backupsOf(path: string): string[] {
  const prefix = `${basename(path)}.original-`;
  return readdirSync(dirname(path))
    .filter((name) => name.startsWith(prefix) && /^\d+(\.tmp)?$/.test(name.slice(prefix.length)))
    .toSorted()
    .toReversed()
    .map((name) => join(dirname(path), name));
}

function without(records: StoredRecord[], bytes: Buffer, kind: Kind): Buffer[] {
  const kept: Buffer[] = [];
  let position = 0;
  let afterRemoval = false;
  const keepGap = (end: number): void => {
    const gap = bytes.toString("utf8", position, end);
    const rest = withoutFragments(afterRemoval ? gap.replace(/^\s*,/, "") : gap, records, kind);
    kept.push(Buffer.from(rest));
  };
  for (const { start, end, value } of wholeObjects(bytes)) {
    const found = tidyRecord(kind, value);
    if (!found) continue;
    keepGap(start);
    afterRemoval = records.some((record) => isCopyOf(record, found, kind));
    if (!afterRemoval) kept.push(bytes.subarray(start, end));
    position = end;
  }
  keepGap(bytes.length);
  return kept;
}

/** The same key, or any two of id, time and words: a backup may be from before ids, or before an edit by hand. */
function isCopyOf(record: StoredRecord, found: JsonObject, { textKey }: Kind): boolean {
  if (found.key !== undefined && found.key === record.key) return true;
  const sameTime = found.timestamp === record.timestamp;
  const sameText = found[textKey] === record[textKey];
  if (found.id === undefined) return sameTime && sameText;
  return (
    (readId(found.id) === record.id || found.id === record.originalId) && (sameTime || sameText)
  );
}

/** A broken copy of a record, which its owner may since have mended by hand. */
function withoutFragments(gap: string, records: StoredRecord[], { textKey }: Kind): string {
  const texts = records.map((record) => JSON.stringify(record[textKey]));
  return gap
    .split(new RegExp(`(?=\\{\\s*"${textKey}"\\s*:)`, "i"))
    .filter((fragment) => !texts.some((text) => fragment.includes(text)))
    .join("");
}
