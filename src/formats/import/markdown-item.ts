// Reads one step from the words of a list item or a heading.
import type { MarkedToken, Token } from "marked";
import { oneLine } from "../../text.ts";
import { normalized } from "../../time/duration.ts";
import { daysIn, estimateOf, minutesIn } from "../../time/lengths.ts";
import { isDistance, repeatIn } from "../../time/phrase.ts";
import { isWhen } from "./headings.ts";
import { known, PERIOD, textOf, trimmed, wordsOf } from "./markdown-text.ts";
import { takeMarks } from "./obsidian.ts";
import { addDetail, type OutlineStep, type Unread } from "./outline.ts";

export const STEP_NUMBER = /^(?:step \d+\s*[:.)–—-]|\d+[.)])\s+/i;

/** A bracket or a `Time:` label. */
const TIMING_PLACE =
  /[([（]([^()[\]（）]{1,200})[)\]）]|\b(?:Est(?:imated|\.) time|Time(?: needed| required)?|Duration): ((?:[^.]|\.\d){1,60}\.?)$/gi;
/** A length that says when, and not for how long: `24 hours before`, `every 2 hours`. */
const NOT_WORK =
  /(?:h|m|hours?|hrs?|min\w*)['’]? (?:before|after|ahead|prior|in advance|earl(?:y|ier)|later|apart|away|notice)|\b(?:every|within|after) \d[\d.-]* ?(?:h|min)/i;

/** The title is the bold start of an item, or else its first line. */
export function readItem(tokens: Token[], unread: Unread): OutlineStep {
  const blocks = known(tokens).filter(({ type }) => type !== "checkbox" && type !== "list");
  const [first, ...later] = blocks;
  const inline = first && "tokens" in first ? known(first.tokens ?? []) : [];
  const [lead, ...others] = inline.filter(({ type }) => type !== "checkbox");
  const [line = "", ...lines] = textOf(blocks).trim().split("\n");
  const [box = "", mark] = /^\[([^\p{N}])\] /u.exec(line) ?? [];
  const { rest, into } = takeMarks(line.slice(box.length), unread);

  const after = textOf([...others, ...later]);
  const step =
    isTitle(lead, after) && rest === oneLine(line)
      ? readStep(wordsOf([lead!]), after.replace(/^[\s:.–—-]+/, ""))
      : readStep(rest, lines.join(" "));
  // A line through an item crosses it off, and Obsidian's `[-]` cancels it.
  if (lead?.type === "del" && lead.raw.startsWith("~~")) step.status = "done";
  if (mark === "-") step.status = "skipped";
  into(step);
  return step;
}

/** In "**Buy** the paint", the bold is only emphasis, and "**Monday**" only a date. */
function isTitle(lead: MarkedToken | undefined, after: string): boolean {
  if (lead?.type !== "strong") return false;
  return !isWhen(lead.text) && (lead.text.endsWith(":") || !/^ \p{Ll}/u.test(after));
}

export function readStep(heading: string, body = ""): OutlineStep {
  const step: OutlineStep = { title: "", status: "open", isProse: true };
  step.title = trimmed(takeTiming(step, heading.replace(STEP_NUMBER, "")));
  // "Buy paint: two tins of white" has a title and a detail, but "Week 1: walk" and "3 May: fly" are all title.
  const [, title, detail] = /^(.{3,60}?)(?:: | [–—] )(.{12,})$/.exec(step.title) ?? [];
  if (
    title &&
    detail &&
    !body &&
    !PERIOD.test(title) &&
    !isWhen(title) &&
    !/^(?=.*\d).{1,20}$/.test(title)
  ) {
    step.title = title;
    addProse(step, detail);
  }
  addProse(step, body);
  return step;
}

/** Adds to a step's detail, which may say how long it takes. */
export function addProse(step: OutlineStep, text: string): void {
  const words = step.timing === undefined ? takeTiming(step, oneLine(text)) : text;
  addDetail(step, words.replace(/^ ?[:.–—-]+ ?/, ""));
}

/** Moves the words that say how long or how often to the step, and gives what is left. */
function takeTiming(step: OutlineStep, text: string): string {
  const timings = [...text.matchAll(TIMING_PLACE)]
    .filter(({ index }, at, all) => index === 0 || at >= all.length - 5)
    .filter(([, bracket, label]) => isTiming(bracket ?? label!));
  // One straight after the title is the step's own. Otherwise the last is.
  const found = timings.find(({ index }) => index === 0) ?? timings.at(-1) ?? lengthAtEnd(text);
  if (!found || isDistance(found[1] ?? "", text.slice(0, found.index))) return text;
  step.timing = found[1] ?? found[2]!;
  const minutes = NOT_WORK.test(step.timing) ? undefined : minutesIn(step.timing);
  if (minutes) step.minutes = minutes;
  const before = text
    .slice(0, found.index)
    .trimEnd()
    .replace(/ ?[–—-]$/, "");
  const after = text.slice(found.index + found[0].length);
  return before + (before.endsWith(".") ? after.replace(/^\./, "") : after);
}

const isTiming = (words: string): boolean =>
  /\b(?:day|week|month)s? \d|ongoing/i.test(words) ||
  (!!minutesIn(words) && !NOT_WORK.test(words)) ||
  !!(daysIn(words) ?? repeatIn(words));

/** `Sand the door - 45 min` */
function lengthAtEnd(text: string): RegExpExecArray | undefined {
  const places = [
    /(?:^| [-–—|] |[:,] )((?:(?! [-–—|] |[:,] ).){1,40})$/,
    /(?:^| [-–—|] |: )(.{1,40})$/,
  ];
  return places
    .map((place) => place.exec(text) ?? undefined)
    .findLast((found) => found && estimateOf(normalized(found[1]!).replace(/\.$/, "")));
}
