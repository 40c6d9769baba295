// JSON as text: where each entry of a list lies, so that a save leaves the others' bytes alone.
import type { JSONVisitor } from "jsonc-parser";
import { jsonc } from "./parsers.cjs";

const DEEPEST = 64;
export const TOO_DEEP = `is nested deeper than the limit of ${DEEPEST} levels`;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const COMMA = 0x2c;
const SPACE = 0x20;
const LINE_FEED = 0x0a;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const WHITESPACE = [SPACE, LINE_FEED, 0x0d, 0x09];

export interface Extent {
  start: number;
  end: number;
  /** How many keys are written, to notice one that is written twice. */
  keys: number;
  containers: number;
}

/** Where the entry that starts at `start` ends. Only `JSON.parse` can say that it is valid. */
export function scanValue(bytes: Buffer, start: number): Extent | undefined {
  const { length } = bytes;
  let depth = 0;
  let keys = 0;
  let containers = 0;
  for (let at = start; at < length; at++) {
    const byte = bytes[at]!;
    if (byte === LINE_FEED && depth > 0) {
      while (at + 1 < length && bytes[at + 1] === SPACE) at++;
    } else if (byte === QUOTE) {
      for (at++; ; at++) {
        if (at >= length) return undefined;
        const inner = bytes[at]!;
        // Lower-case letters, the commonest bytes, take one comparison.
        if (inner > BACKSLASH) continue;
        if (inner === QUOTE) break;
        if (inner === BACKSLASH) at++;
        else if (inner === LINE_FEED) return undefined;
      }
    } else if (byte === COLON) {
      if (depth === 1) keys++;
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      containers++;
      // The list around the entry is one level too.
      if (++depth >= DEEPEST) return undefined;
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      if (depth <= 1) return { start, end: at + depth, keys, containers };
      depth--;
    } else if (depth === 0 && (byte === COMMA || byte <= SPACE)) {
      return { start, end: at, keys, containers };
    }
  }
  return undefined;
}

/** The entries of a JSON array. Throws a SyntaxError if it is anything else. */
export function* scanList(bytes: Buffer): Generator<Extent> {
  let at = skipSpace(bytes, 0);
  if (at === bytes.length) return;
  if (bytes[at] !== OPEN_BRACKET) throw new SyntaxError("no list");
  at = skipSpace(bytes, at + 1);
  for (let more = bytes[at] !== CLOSE_BRACKET; more;) {
    const extent = scanValue(bytes, at);
    if (!extent) throw new SyntaxError("an entry does not end");
    yield extent;
    at = skipSpace(bytes, extent.end);
    more = bytes[at] === COMMA;
    if (more) at = skipSpace(bytes, at + 1);
  }
  if (bytes[at] !== CLOSE_BRACKET || skipSpace(bytes, at + 1) < bytes.length) {
    throw new SyntaxError("the list does not end well");
  }
}

function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (WHITESPACE.includes(bytes[at]!)) at++;
  return at;
}

/** Blanks out comments and trailing commas, or says what else is wrong and where. */
export function toStrictJson(
  bytes: Buffer,
): { strict: Buffer; hadComments: boolean } | { fault: string; offset: number } {
  // With one character for each byte, offsets in the text are offsets in the bytes.
  const text = bytes.toString("latin1");
  const strict = Buffer.from(bytes);
  const blank = (start: number, length: number): Buffer => strict.fill(" ", start, start + length);
  let failure: { fault: string; offset: number } | undefined;
  let hadComments = false;
  let depth = 0;
  let trailingComma: number | undefined;
  const stop = (fault: string, offset: number): never => {
    failure = { fault, offset };
    throw new SyntaxError(fault);
  };
  const begin = (offset: number): void => {
    trailingComma = undefined;
    if (++depth > DEEPEST) stop(TOO_DEEP, offset);
  };
  const end = (): void => {
    if (trailingComma !== undefined) blank(trailingComma, 1);
    trailingComma = undefined;
    depth--;
  };
  const visitor: JSONVisitor = {
    onArrayBegin: begin,
    onObjectBegin: begin,
    onArrayEnd: end,
    onObjectEnd: end,
    onLiteralValue: () => (trailingComma = undefined),
    onSeparator: (char, offset) => (trailingComma = char === "," ? offset : undefined),
    onComment: (offset, length) => {
      hadComments = true;
      blank(offset, length);
    },
    onError: (code, offset, length) => {
      // Text pasted from a web page is indented with no-break spaces.
      if (/^(\xc2\xa0)+$/.test(text.slice(offset, offset + length))) blank(offset, length);
      else stop(describe(jsonc().printParseErrorCode(code), text, offset, length), offset);
    },
  };
  try {
    jsonc().visit(text, visitor, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (!failure) throw error;
  }
  return failure ?? { strict, hadComments };
}

function describe(code: string, text: string, offset: number, length: number): string {
  if (text.startsWith("<<<<<<<", offset)) return "it has a merge conflict";
  if (code === "EndOfFileExpected") {
    return text[offset] === "[" ? "a second list follows the first" : "text follows the list";
  }
  if (!/\S/.test(text.slice(offset + length))) return "it is cut short";
  if (code === "CommaExpected") return "a comma is missing or a quote is not escaped";
  if (code === "UnexpectedEndOfString") return "a text has no closing quote";
  return "it is not valid JSON";
}

// JSON.parse rounds 12345678901234567890, and Node 20 has no JSON.rawJSON. Such numbers travel
// through a change as marked strings.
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

export const BETWEEN_ENTRIES = Buffer.from(",\n  ");

/** Entries as an indented JSON array. */
export function listOf(entries: Buffer[]): Buffer {
  if (entries.length === 0) return Buffer.from("[]\n");
  const pieces = entries.flatMap((entry) => [BETWEEN_ENTRIES, entry]).slice(1);
  return Buffer.concat([Buffer.from("[\n  "), ...pieces, Buffer.from("\n]\n")]);
}
