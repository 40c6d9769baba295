// A model's Markdown as lines for a terminal.
// oxlint-disable typescript/switch-exhaustiveness-check -- other tokens are shown as written
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import wrapAnsi from "wrap-ansi";
import { plainText } from "../../text.ts";
import { padEnd, padStart, type Screen, stack, widest, widthOf } from "./layout.ts";

const NARROWEST = 10;

export function renderMarkdown(screen: Screen, text: string): string[] {
  return stack(...blocksOf(screen, Lexer.lex(plainText(text).replaceAll("\t", "    "))));
}

/** Breaks what `renderMarkdown` leaves whole for copying, so that each line is one row. */
export function asRows({ width }: Screen, lines: string[]): string[] {
  return lines.flatMap((line) =>
    widthOf(line) > width ? wrapAnsi(line, width, { hard: true, trim: false }).split("\n") : line,
  );
}

// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only extensions add other tokens
const known = (tokens: Token[] = []): MarkedToken[] => tokens as MarkedToken[];

function blocksOf(screen: Screen, tokens: Token[]): string[][] {
  const { color, width } = screen;
  return known(tokens).map((token) => {
    switch (token.type) {
      case "space":
      case "checkbox":
        return [];
      case "heading":
        return wrapped(screen, color.bold(inline(screen, token.tokens)));
      case "paragraph":
      case "text":
        return wrapped(screen, token.tokens ? inline(screen, token.tokens) : token.text);
      case "code":
        return token.text.split("\n").map((line) => `  ${color.cyan(line)}`);
      case "blockquote":
        return stack(...blocksOf(narrowed(screen, 2), token.tokens)).map(
          (line) => `${color.dim("│")} ${line}`,
        );
      case "list":
        return listOf(screen, token);
      case "table":
        return tableOf(screen, token);
      case "hr":
        return [color.dim("─".repeat(Math.min(width, 40)))];
      default:
        return wrapped(screen, token.raw.trimEnd());
    }
  });
}

function inline(screen: Screen, tokens: Token[] | undefined): string {
  const { color } = screen;
  const paint = (token: MarkedToken): string => {
    switch (token.type) {
      case "strong":
        return color.bold(inline(screen, token.tokens));
      case "em":
        // The stars of 2*3*4 are multiplication.
        return /^[\d.]+$/.test(token.text) ? token.raw : color.italic(inline(screen, token.tokens));
      case "codespan":
        return color.level > 0 ? color.cyan(token.text) : token.raw;
      case "link":
      case "image": {
        // The address is always shown, so that a link cannot hide where it leads.
        const label = inline(screen, token.tokens);
        const isBare = [label, `http://${label}`, `mailto:${label}`].includes(token.href);
        return isBare ? color.underline(label) : `${label} (${color.underline(token.href)})`;
      }
      case "br":
        return "\n";
      case "checkbox":
        return "";
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  };
  return known(tokens).map(paint).join("");
}

function listOf(screen: Screen, { items, ordered, start }: Tokens.List): string[] {
  const marks = items.map(({ task, checked }, at) => {
    if (task) return checked ? "✓" : "○";
    return ordered ? `${Number(start) + at}.` : "•";
  });
  const indent = widest(marks) + 1;
  return items.flatMap((item, at) => {
    const [first = "", ...rest] = blocksOf(narrowed(screen, indent), item.tokens).flat();
    const mark = screen.color.dim(padStart(marks[at]!, indent - 1));
    return [`${mark} ${first}`, ...rest.map((line) => " ".repeat(indent) + line)];
  });
}

/** Columns if they fit, and otherwise each row as labelled lines. */
function tableOf(screen: Screen, { header, rows, align }: Tokens.Table): string[] {
  const { color, width } = screen;
  const labels = header.map(({ tokens }) => color.bold(inline(screen, tokens)));
  const body = rows.map((row) => row.map(({ tokens }) => inline(screen, tokens)));
  const widths = labels.map((label, at) => widest([label, ...body.map((row) => row[at]!)]));
  const rule = widths.map((each) => color.dim("─".repeat(each)));
  if (widthOf(rule.join("  ")) > width) {
    return stack(
      ...body.map((row) => row.flatMap((cell, at) => wrapped(screen, `${labels[at]}: ${cell}`))),
    );
  }
  const pad = (cell: string, at: number): string =>
    (align[at] === "right" ? padStart : padEnd)(cell, widths[at]!);
  return [labels, rule, ...body].map((row) => row.map(pad).join("  ").trimEnd());
}

/** An address stays whole, so that it can be clicked. */
function wrapped({ width }: Screen, text: string): string[] {
  return wrapAnsi(text, width, { hard: !text.includes("://") }).split("\n");
}

function narrowed(screen: Screen, by: number): Screen {
  return { ...screen, width: Math.max(screen.width - by, NARROWEST) };
}
