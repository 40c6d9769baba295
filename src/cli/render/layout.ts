import type { ChalkInstance } from "chalk";
import { oneLine } from "../../text.ts";
import { cliTruncate, stringWidth, wrapAnsi } from "./unicode.cjs";

/** Where text is going. A pipe's width is infinite. */
export interface Screen {
  color: ChalkInstance;
  width: number;
}

export type Paint = (text: string) => string;

/** Latin, Greek and Cyrillic letters, punctuation and our own symbols: one column each. */
const NARROW = /^[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2193○●◆✓↻█░]*$/;

export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
}

export function padEnd(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

export function padStart(text: string, width: number): string {
  return " ".repeat(Math.max(0, width - widthOf(text))) + text;
}

export function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** Breaks a line at spaces, and inside a word too long for a line unless it must stay copyable. */
export function wrap(text: string, width: number, { keepWords = false } = {}): string[] {
  if (width === Infinity || widthOf(text) <= width) return [text];
  return wrapAnsi(text, width, { hard: !keepWords }).split("\n");
}

export function truncate(text: string, width: number): string {
  if (width === Infinity || widthOf(text) <= width) return text;
  if (NARROW.test(text)) return `${text.slice(0, width - 1)}…`;
  // Cut first, so that a long text is not measured whole. No character is 8 code units a column.
  return cliTruncate(text.slice(0, width * 8), width);
}

/** Any text after a label, wrapped so that it stays clear of the label's column. */
export function hanging(
  { width }: Screen,
  label: { text: string; width: number } | string,
  text: string,
  paint: Paint = (plain) => plain,
): string[] {
  const lead = typeof label === "string" ? { text: label, width: widthOf(label) } : label;
  return wrap(oneLine(text), Math.max(width - lead.width, 10)).map(
    (line, at) => (at === 0 ? lead.text : " ".repeat(lead.width)) + paint(line),
  );
}

/** On one line if both fit. Otherwise the command gets its own, so that it can be copied. */
export function withAdvice(
  screen: Screen,
  mark: string,
  text: string,
  advice: string,
  paint: Paint,
): string[] {
  const { color, width } = screen;
  if (width === Infinity || widthOf(`${mark}${text} ${advice}`) <= width)
    return [`${paint(mark + text)} ${color.dim(advice)}`];
  return [
    ...hanging(screen, { text: paint(mark), width: mark.length }, text, paint),
    ...hanging(screen, " ".repeat(mark.length), advice, color.dim),
  ];
}

/** A label of coloured cells, two spaces after each. Empty cells take no room. */
export function cells(...parts: [text: string, paint?: Paint][]): { text: string; width: number } {
  const shown = parts.filter(([text]) => text !== "");
  return {
    text: shown.map(([text, paint]) => `${paint ? paint(text) : text}  `).join(""),
    width: shown.reduce((sum, [text]) => sum + widthOf(text) + 2, 0),
  };
}

/** Blocks of lines with an empty line between them. */
export function stack(...blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, at) => (at ? ["", ...block] : block));
}
