import { type History, searchablePlans } from "../../history/plans.ts";
import type { Plan, Step } from "../../plan/plan.ts";
import { readSaved, type Saved } from "../saved.ts";
import type { Stores } from "../stores.ts";
import { readTurns, type Turn } from "../turns.ts";

const PASSAGE_LENGTH = 800;

export type Kind = "fact" | "note" | "plan" | "turn";

/** Something that can be recalled. A note is several, one for each passage. */
export interface Item {
  /** `f4`, `n2`, `t17`, or a plan's number. */
  id: string;
  kind: Kind;
  timestamp: number;
  /** What is searched. */
  words: string;
  /** What is shown. Built on demand, as few of the items ever are. */
  text: () => string;
  key?: string | undefined;
  turn?: Turn;
  plan?: () => Plan;
}

/** `history` is for a caller that has read it already. */
export function readCorpus(
  stores: Stores,
  kinds: readonly Kind[] = ["fact", "note", "plan", "turn"],
  history?: History,
): Item[] {
  const readers: Record<Kind, () => Item[]> = {
    fact: () => readSaved(stores.facts).map(factItem),
    note: () => readSaved(stores.notes).flatMap(noteItems),
    turn: () => readTurns(stores.turns).flatMap((turn) => (turn.hidden ? [] : turnItem(turn))),
    plan: () =>
      (history?.searchable() ?? searchablePlans(stores.history)).map(
        ({ id, timestamp, words, plan }) => ({
          id: String(id),
          kind: "plan",
          timestamp,
          words,
          plan,
          text: () => describePlan(plan()),
        }),
      ),
  };
  return kinds.flatMap((kind) => readers[kind]());
}

export function factItem({ id, key, text, timestamp }: Saved): Item {
  const words = key === undefined ? text : `${key}: ${text}`;
  return { id: `f${id}`, kind: "fact", timestamp, key, words, text: () => text };
}

function noteItems({ id, key, title, text, timestamp }: Saved): Item[] {
  return passagesOf(text).map((passage) => {
    const words = title === undefined ? passage : `${title}: ${passage}`;
    return { id: `n${id}`, kind: "note", timestamp, key, words, text: () => words };
  });
}

function turnItem(turn: Turn): Item {
  const { id, text, timestamp } = turn;
  return { id: `t${id}`, kind: "turn", timestamp, words: text, text: () => text, turn };
}

/** How it went matters more to the next plan than what was planned. */
function describePlan({ goal, plan, steps }: Plan): string {
  if (!steps) return `${goal}\n${plan}`;
  const line = (label: string, status: Step["status"]): string[] => {
    const titles = steps.filter((step) => step.status === status).map(({ title }) => title);
    return titles.length > 0 ? [`${label}: ${titles.join("; ")}.`] : [];
  };
  return [
    goal,
    ...line("Skipped", "skipped"),
    ...line("Done", "done"),
    ...line("Not done", "open"),
  ].join("\n");
}

/** Pieces of at most 800 characters, cut at the best break in the second half of each. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  for (let start = 0; start < text.length;) {
    const window = text.slice(start, start + PASSAGE_LENGTH);
    const breaks = ["\n#", "\n\n", "\n", ". ", "。", " "].map(
      (mark) => window.lastIndexOf(mark) + 1,
    );
    const whole = window.length - Number(/[\ud800-\udbff]$/.test(window));
    const isLast = start + window.length === text.length;
    const length = isLast ? window.length : (breaks.find((at) => at > PASSAGE_LENGTH / 2) ?? whole);
    passages.push(window.slice(0, length).trim());
    start += length;
  }
  return passages.filter(Boolean);
}
