// JSON.parse rounds 12345678901234567890, and Node 20 has no JSON.rawJSON. Such numbers travel
// through a change as marked strings.

import type { JsonObject } from "../json.ts";

const MARK = `number-${Math.random()}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parseExact(json: string): unknown {
  const marked = json.replace(STRING_OR_NUMBER, (token) => {
    const isSafe = token[0] === '"' || (token.length < 16 && !/e/i.test(token));
    return isSafe || String(Number(token)) === token ? token : `"${MARK}${token}"`;
  });
  return JSON.parse(marked) as unknown;
}

/** A value as an entry of an indented list. */
export function stringifyEntry(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value, null, 2).replace(MARKED, "$1").replaceAll("\n", "\n  "));
}

/** The number that `parseExact` stood in for, as nearly as JavaScript can hold it. */
export function unmark(value: unknown): unknown {
  return typeof value === "string" && value.startsWith(MARK)
    ? Number(value.slice(MARK.length))
    : value;
}

/** `stored` with the differences between `before` and `after`, and nothing else, applied. */
export function applyChanges(stored: JsonObject, before: object, after: object): JsonObject {
  const [old, changed] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const result = { ...stored };
  for (const key of new Set([...old.keys(), ...changed.keys()])) {
    const value: unknown = changed.get(key);
    if (JSON.stringify(old.get(key)) !== JSON.stringify(value)) result[key] = value;
  }
  return result;
}
