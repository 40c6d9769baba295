// Reads a plan that was written as text, by a chatbot, a small model or our own Markdown export.
import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { oneLine, plainText } from "../text.ts";
import { type Day, isDay } from "../time/day.ts";
import type { Status } from "./plan.ts";

/** A step as the text has it. What the text does not say is left out. */
export interface OutlineStep {
  title: string;
  status: Status;
  detail?: string;
  phase?: string;
  minutes?: number;
  waitDays?: number;
  on?: Day;
  /** The whole of the bracket that these were read from, such as `3 times a week, 20 min`. */
  timing?: string;
}

export interface Outline {
  /** The top heading. */
  title?: string;
  deadline?: Day;
  assumptions: string[];
  risks: string[];
  steps: OutlineStep[];
}

/** Headings of lists that are not steps. */
const ASIDE =
  /^(?:[\w-]+ ){0,2}(?:tips?|notes?|materials|ingredients|resources|supplies|tools)(?: needed)?$|^(?:what )?you(?:'ll| will)? need$/i;
const PHASE = /^(?:phase|stage|part|week|month|day)s? \d/i;
const STEP_NUMBER = /^(?:step \d+\s*[:.)–—-]|\d+[.)])\s+/i;
const AMOUNT = String.raw`\d+(?:[.,]\d+)?`;
const UNIT = String.raw`h(?:ours?|rs?|oras?|eures?)?|stunden?|std|m(?:in(?:ute[ns]?|utos?|s)?)?|sec(?:ond)?s?`;
/** `45 min`, `1-2 hours`, `1h30`, `1 hour and 30 minutes` */
const DURATION = new RegExp(
  String.raw`(?:(${AMOUNT}) ?(?:-|–|to) ?)?(${AMOUNT})[ -]?(${UNIT})(?!\p{L})(?:(\d\d)\b|(?: and)? (\d+) ?min)?`,
  "iu",
);
const TIMING = /\d ?(?:day|week|month)|\b(?:day|week|month)s? \d|daily|weekly|ongoing|overnight/i;

/** The steps in a text's lists. Words before, between and after the lists are ignored. */
export function readOutline(text: string): Outline {
  const outline: Outline = { assumptions: [], risks: [], steps: [] };
  const blocks = known(lexer(asMarkdown(text)));
  let section = "";
  /** A step that was written as a heading, which takes what follows it as detail. */
  let headed: OutlineStep | undefined;
  for (const block of blocks) {
    const heading = headingOf(block);
    if (heading !== undefined) {
      headed = STEP_NUMBER.test(heading) ? readStep(heading.replace(STEP_NUMBER, "")) : undefined;
      const isTitle = block.type === "heading" && block.depth === 1 && !PHASE.test(heading);
      if (headed) outline.steps.push(inPhase(headed, section));
      else if (isTitle && outline.title === undefined) outline.title = heading;
      else section = heading;
    } else if (headed) {
      addDetail(headed, wordsOf([block]));
    } else if (block.type === "list") {
      const lines = block.items.map(({ tokens }) => wordsOf(tokens));
      if (/^assum(?:ed|ptions)$/i.test(section)) outline.assumptions.push(...lines);
      else if (/^risks$/i.test(section)) outline.risks.push(...lines);
      else if (!ASIDE.test(section) || block.items.some(({ task }) => task))
        outline.steps.push(...readList(block, section));
    } else {
      const due = /^Due (\S+)\.$/.exec(block.raw.trim())?.[1];
      if (isDay(due)) outline.deadline = due;
    }
  }
  return { ...outline, steps: outline.steps.filter(({ title }) => /[\p{L}\p{N}]/u.test(title)) };
}

/** The first length of time in a text, in minutes. A range gives its middle. */
export function minutesIn(text: string): number | undefined {
  const [, low, high, unit, joined, spaced] = DURATION.exec(text) ?? [];
  if (!high || !unit) return undefined;
  const [from, to] = [low ?? high, high].map((amount) => Number(amount.replace(",", ".")));
  const amount = (from! + to!) / 2;
  if (/^sec/i.test(unit)) return Math.ceil(amount / 60);
  if (/^m/i.test(unit)) return Math.round(amount);
  return Math.round(amount * 60) + Number(joined ?? spaced ?? 0);
}

/** Rewrites the list marks that Markdown lacks, and takes off a fence around the whole. */
function asMarkdown(text: string): string {
  return plainText(text)
    .replace(/^```(?:markdown|md|text)?\n([^]*)\n```\s*$/, "$1")
    .replace(/^([ \t]*)[•◦▪–][ \t]+/gm, "$1- ")
    .replace(/^step (\d+) ?[:.)–—-] +/gim, "$1. ");
}

/** A line that is all bold, or a few words and a colon, serves as a heading too. */
function headingOf(block: MarkedToken): string | undefined {
  if (block.type !== "heading" && block.type !== "paragraph") return undefined;
  const isHeading = block.type === "heading" || /^\*\*[^*\n]+\*\*:?$/.test(block.text.trim());
  const words = wordsOf(block.tokens);
  const isLabel = words.endsWith(":") && [PHASE, ASIDE].some((kind) => kind.test(trimmed(words)));
  return isHeading || isLabel ? trimmed(words) : undefined;
}

function readList({ items }: Tokens.List, phase: string): OutlineStep[] {
  return items.flatMap((item) => {
    const parts = known(item.tokens).filter(({ type }) => type !== "checkbox");
    const lists = parts.filter((part) => part.type === "list");
    const own = parts.filter(({ type }) => type !== "list");
    const step = readItem(own, item.checked);
    const inner = lists.flatMap((list) => readList(list, step.title));
    const hasBoxes = lists.some((list) => list.items.some(({ task }) => task));
    const areTimed = inner.length > 1 && inner.every(({ minutes }) => minutes !== undefined);
    if (hasBoxes || areTimed || (inner.length > 0 && PHASE.test(step.title))) return inner;
    for (const list of lists) addDetail(step, wordsOf([list]));
    return [inPhase(step, phase)];
  });
}

/** The title is the bold start of an item, or else its first line. */
function readItem(blocks: MarkedToken[], isTicked = false): OutlineStep {
  const [first, ...later] = blocks;
  const inline = first && "tokens" in first ? known(first.tokens ?? []) : [];
  const [lead, ...rest] = inline.filter(({ type }) => type !== "checkbox");
  const whole = textOf(blocks).trim();
  const after = textOf([...rest, ...later]);
  // In "**Buy** the paint", the bold is only emphasis.
  const isTitled = lead?.type === "strong" && (lead.text.endsWith(":") || !/^ \p{Ll}/u.test(after));
  const [line = "", ...lines] = whole.split("\n");
  const step = isTitled
    ? readStep(wordsOf([lead]), after.replace(/^[\s:.–—-]+/, ""))
    : readStep(line, lines.join(" "));
  if (!isTicked) return step;
  return { ...step, status: /\bskipped\b/.test(step.timing ?? "") ? "skipped" : "done" };
}

function readStep(heading: string, body = ""): OutlineStep {
  const inHeading = takeTiming(heading.replace(STEP_NUMBER, ""));
  const step: OutlineStep = { title: trimmed(inHeading.rest), status: "open" };
  applyTiming(step, inHeading.timing);
  // "Buy paint: two tins of white" has a title and a detail, but "Week 1: walk" is all title.
  const [, title, detail] = /^(.{3,60}?)(?:: | [–—] )(.{12,})$/.exec(step.title) ?? [];
  if (title && detail && !body && !PHASE.test(title)) {
    step.title = title;
    addDetail(step, detail);
  }
  addDetail(step, body);
  return step;
}

function addDetail(step: OutlineStep, text: string): void {
  const { timing, rest } = step.timing === undefined ? takeTiming(text) : { rest: text };
  applyTiming(step, timing);
  const detail = oneLine(rest).replace(/^[:.–—-]+ ?/, "");
  if (detail) step.detail = step.detail ? `${step.detail} ${detail}` : detail;
}

/** Takes out the last bracket, or `Time:` label, that says how long or how often. */
function takeTiming(text: string): { timing?: string; rest: string } {
  const candidates =
    /[([（]([^()[\]（）]{1,200})[)\]）]|\b(?:Estimated time|Time|Duration): ([^.]{1,60}\.?)$/g;
  const found = [...text.matchAll(candidates)].findLast(
    ([whole]) => DURATION.test(whole) || TIMING.test(whole),
  );
  if (!found) return { rest: text };
  const before = text.slice(0, found.index).trimEnd();
  const after = text.slice(found.index + found[0].length);
  const rest = before + (before.endsWith(".") ? after.replace(/^\./, "") : after);
  return { timing: found[1] ?? found[2]!, rest };
}

function applyTiming(step: OutlineStep, timing: string | undefined): void {
  if (timing === undefined) return;
  step.timing = timing;
  const minutes = minutesIn(timing);
  const wait = /after a wait of (\d+) day/.exec(timing)?.[1];
  const on = /fixed on ([\d-]+)/.exec(timing)?.[1];
  if (minutes) step.minutes = minutes;
  if (wait) step.waitDays = Number(wait);
  if (isDay(on)) step.on = on;
}

function inPhase(step: OutlineStep, phase: string): OutlineStep {
  if (phase) step.phase = phase;
  return step;
}

/** What a reader would see, without marks. */
function textOf(tokens: Token[]): string {
  const text = (token: MarkedToken): string => {
    if (token.type === "list") return token.items.map(sentenceOf).join(" ");
    if (token.type === "space" || token.type === "br") return "\n";
    if (token.type === "checkbox") return "";
    if ("tokens" in token && token.tokens) return textOf(token.tokens);
    return "text" in token ? token.text : "";
  };
  return known(tokens).map(text).join("");
}

const sentenceOf = ({ tokens }: Tokens.ListItem): string =>
  wordsOf(tokens).replace(/(?<=[\p{L}\p{N}])$/u, ".");

const wordsOf = (tokens: Token[]): string => oneLine(textOf(tokens));

const trimmed = (title: string): string => oneLine(title).replace(/(?<!\.)[.:：]$/, "");

// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- other tokens come only from extensions
const known = (tokens: Token[]): MarkedToken[] => tokens as MarkedToken[];
