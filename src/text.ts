// oxlint-disable no-control-regex -- finding control characters is the point
import { TaskHelperError } from "./errors.ts";

const ESCAPE_SEQUENCES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
/** Controls other than tab and line feed, and the marks that reorder text on a screen. */
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Text that can only be text: no escape sequences or controls, and one kind of line end. */
export function plainText(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029\x85]/g, "\n")
    .replace(ESCAPE_SEQUENCES, "")
    .replace(CONTROLS, "");
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, " ").trim();
}

/** The start of a text, without half a surrogate pair at the cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `1 step`, `3 steps` */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A user's text, cleaned. It must say something, in no more than `limit` characters. */
export function checkedText(what: string, typed: string, limit = 10_000): string {
  const text = plainText(typed).trim();
  if (!/[^\s\p{Cf}]/u.test(text)) {
    throw new TaskHelperError("input", `The ${what} is empty.`, "Give it some words.");
  }
  // An emoji is one character in two code units.
  if (text.length > limit && (text.length > 2 * limit || Array.from(text).length > limit)) {
    throw new TaskHelperError(
      "input",
      `The ${what} is over the limit of ${limit.toLocaleString("en")} characters.`,
      "Shorten it, and put the details in a file for --file.",
    );
  }
  return text;
}
