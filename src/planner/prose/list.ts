// A small model's list has restated steps, and may never end. It cannot see that itself, so code
// does the editing. A step is left out only if an earlier one says the same.
import { readMarkdown } from "../../formats/import/markdown.ts";
import type { OutlineStep } from "../../formats/import/outline.ts";
import { clip } from "../../text.ts";

const MOST_STEPS = 20;
/** Twice the length of a long list. */
const MOST_CHARACTERS = 4000;
const CHORE = { minutes: 15, steps: 3 };
const LONGEST_TITLE = 120;

/** What a model copies from the form of the list, in place of a title. */
const PLACEHOLDER = /^(?:title|step \d+)$/i;
const CLAUSE_END = /[,;:] |(?<!\p{Lu})\.(?: |$)| \(/u;
const IN_BRACKETS = /^\(([^()]*)\)\.?$/;
const TIME_AGAIN = /^\(\d[^()]*\): /;
const TIME = /^\d[^,:;]*[,:;] /;
/** As in "30 minutes to 1 hour". */
const WORDS_IN_A_TIME = 5;
const ITEM = /^ {0,1}\d+[.)] /gm;
const FAREWELL = /^\d+[.)] .*\n\n\p{L}.*$(?![^])/mu;

/** The list's steps. One that says something new under an old title is numbered. */
export function stepsIn(text: string): OutlineStep[] {
  // A list that was stopped for its length ends in mid-line.
  const items = itemsIn(text.length > MOST_CHARACTERS ? wholeLines(text) : text).filter(
    (step, at, all) => !isRestated(step, at, all),
  );
  return items.map((step, at) => {
    const twins = twinsOf(step, items.slice(0, at));
    const title = twins.length > 0 ? `${step.title} (${twins.length + 1})` : step.title;
    return { ...step, title: clip(title, LONGEST_TITLE) };
  });
}

/** What the user should know of the part of a list that `stepsIn` leaves out. */
export function leftOutOf(text: string): string | undefined {
  if (isTooLong(text) || isLooping(text))
    return "The model's list ran on and was cut short. Check that its steps reach the goal.";
  const restated = itemsIn(text).find(isRestated);
  return restated && `The model wrote "${restated.title}" twice over. It is kept once.`;
}

/** Nobody ticks off ten steps for a few minutes' work, so a chore's steps are put together. */
export function joined(steps: OutlineStep[]): OutlineStep[] {
  const minutesOf = (some: OutlineStep[]): number =>
    some.reduce((sum, { minutes = Infinity }) => sum + minutes, 0);
  if (steps.length <= CHORE.steps || minutesOf(steps) > CHORE.minutes) return steps;
  const size = Math.ceil(steps.length / CHORE.steps);
  return Array.from({ length: Math.ceil(steps.length / size) }, (_, at) => {
    const group = steps.slice(at * size, (at + 1) * size);
    return {
      title: clip(group.map(({ title }) => title).join(", "), LONGEST_TITLE),
      detail: group.flatMap(({ detail }) => detail ?? []).join(" "),
      minutes: minutesOf(group),
      status: "open",
    };
  });
}

/** Bullets under a heading do not count, or the first heading could use up all the steps. */
function itemsIn(text: string): OutlineStep[] {
  const [{ steps }] = readMarkdown(text);
  const surplus = steps.filter(({ phase }) => !phase).slice(MOST_STEPS);
  return steps
    .filter((step) => !surplus.includes(step))
    .map(withWholeDetail)
    .map(titled);
}

/** A model may put its sentence in brackets, or in the bracket that holds its time. */
function withWholeDetail(step: OutlineStep): OutlineStep {
  const { detail = "", timing = "" } = step;
  const isSentence = timing.split(" ").length > WORDS_IN_A_TIME;
  const sentences = [
    detail.replace(TIME_AGAIN, "").replace(IN_BRACKETS, "$1"),
    isSentence ? timing.replace(TIME, "") : "",
  ]
    .filter((words) => /[\p{L}\p{N}]/u.test(words))
    .map((words) => words.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()))
    .map((words) => words.replace(/[\p{L}\p{N}]$/u, "$&."));
  return { ...step, detail: sentences.join(" ") || undefined };
}

function titled(step: OutlineStep): OutlineStep {
  const { title, detail } = step;
  if (!detail || !PLACEHOLDER.test(title)) return step;
  return { ...step, title: detail.split(CLAUSE_END, 1)[0]! };
}

export const titlesIn = (text: string): string[] =>
  stepsIn(wholeLines(text)).map(({ title }) => title);

/** Whether whatever the model writes next would be thrown away. */
export const isListOver = (text: string): boolean =>
  isTooLong(text) || (countIn(text) > 1 && FAREWELL.test(text)) || isLooping(text);

const countIn = (text: string): number => text.match(ITEM)?.length ?? 0;

const isTooLong = (text: string): boolean =>
  countIn(text) > MOST_STEPS || text.length > MOST_CHARACTERS;

function isLooping(text: string): boolean {
  if (!text.endsWith("\n")) return false;
  // Bullets such as "Rest" repeat without the list being in a loop.
  const items = itemsIn(text).filter(({ phase }) => !phase);
  return items.filter((step, at) => twinsOf(step, items.slice(0, at)).length > 0).length >= 3;
}

const isRestated = (step: OutlineStep, at: number, all: OutlineStep[]): boolean =>
  twinsOf(step, all.slice(0, at)).some(({ detail }) => detail === step.detail);

const wholeLines = (text: string): string => text.slice(0, text.lastIndexOf("\n") + 1);

const twinsOf = ({ title, phase }: OutlineStep, earlier: OutlineStep[]): OutlineStep[] =>
  earlier.filter(
    (each) => each.phase === phase && each.title.toLowerCase() === title.toLowerCase(),
  );
