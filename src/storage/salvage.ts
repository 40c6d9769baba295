import { parseTree } from "jsonc-parser";
import { isObject, type JsonObject } from "../json.ts";
import { parseExact, stringifyEntry } from "./exact-json.ts";
import { toStrictJson } from "./loose-json.ts";
import type { Kind } from "./record.ts";
import { type Extent, scanValue } from "./scan.ts";

/** A conflict's markers, with what each side wrote. Git may put the common base between them. */
const CONFLICT = /^<{7}.*\n([^]*?)(?:^\|{7}.*\n[^]*?)?^={7}\r?\n([^]*?)^>{7}.*\n?/gm;

interface Found extends Extent {
  start: number;
  value: JsonObject;
  json: Buffer;
}

/** The entries that survive in a damaged list, each once. */
export function wholeEntries(bytes: Buffer, kind: Kind): Buffer[] {
  const entries = new Map<string, Buffer>();
  for (const side of sidesOf(bytes)) {
    let previousEnd = 0;
    for (const found of wholeObjects(side)) {
      // A foreign object may be a part of a broken entry, unless it directly follows a whole one.
      const gap = side.toString("latin1", previousEnd, Math.min(found.start, previousEnd + 200));
      if (!kind.tidy(found.value) && !/^\s*[[,]?\s*$/.test(gap)) continue;
      previousEnd = found.end;
      for (const json of readingsOf(found, kind)) {
        entries.set(JSON.stringify(parseExact(json.toString())), json);
      }
    }
  }
  return [...entries.values()];
}

/** How many entries begin in the text but are too broken to read. */
export function countBroken(bytes: Buffer, { textKey }: Kind): number {
  const counts = sidesOf(bytes).map((side) => {
    const rest = Buffer.from(side);
    for (const { start, end } of wholeObjects(side)) rest.fill(" ", start, end);
    return rest.toString("latin1").match(new RegExp(`"${textKey}"\\s*:`, "gi"))?.length ?? 0;
  });
  return Math.max(...counts);
}

/** An object with its text key twice is two entries that a merge ran together. */
function readingsOf({ json, value, keys }: Found, { textKey }: Kind): Buffer[] {
  if (keys === Object.keys(value).length) return [json];
  const text = json.toString();
  const pairs = (parseTree(text)?.children ?? []).map(({ offset, length, children }) => ({
    key: String(children?.[0]?.value),
    source: text.slice(offset, offset + length),
  }));
  const firsts = pairs.filter((pair) => pairs.find(({ key }) => key === pair.key) === pair);
  const isTwo = pairs.filter(({ key }) => key === textKey).length > 1;
  const first = `{${firsts.map(({ source }) => source).join(",")}}`;
  return (isTwo ? [first, text] : [text]).map((reading) => stringifyEntry(parseExact(reading)));
}

/** Every whole object in damaged text that is not inside another whole one. */
export function* wholeObjects(bytes: Buffer): Generator<Found> {
  for (let start = bytes.indexOf("{"); start >= 0;) {
    const found = objectAt(bytes, start);
    if (found) yield found;
    start = bytes.indexOf("{", found?.end ?? start + 1);
  }
}

/** The text as each side of its merge conflicts had it. A conflict often cuts through an entry. */
export function sidesOf(bytes: Buffer): Buffer[] {
  if (!bytes.includes("<<<<<<<")) return [bytes];
  const text = bytes.toString("latin1").replaceAll("\r\n", "\n");
  return ["$1", "$2"].map((side) => Buffer.from(text.replace(CONFLICT, side), "latin1"));
}

function objectAt(bytes: Buffer, start: number): Found | undefined {
  const extent = scanValue(bytes, start);
  if (!extent) return undefined;
  const { end } = extent;
  const parse = (json: Buffer): Found | undefined => {
    const value = JSON.parse(json.toString()) as unknown;
    return isObject(value) ? { ...extent, start, value, json } : undefined;
  };
  try {
    return parse(bytes.subarray(start, end));
  } catch {
    const loose = toStrictJson(bytes.subarray(start, end));
    return "strict" in loose ? parse(loose.strict) : undefined;
  }
}
