// How people name steps. A ref is read as text, so that 1.10 is never 1.1.
import { TaskHelperError } from "../errors.ts";
import { clip, oneLine } from "../text.ts";
import type { Plan, Step } from "./plan.ts";

/** The steps of one plan whose ids are from `first` to `last`. */
export interface StepRange {
  plan: number;
  first: number;
  last: number;
}

/** `3.2`, `3.2-3.5` or `3.2-5` */
const RANGE = /^(\d{1,15})\.(\d{1,15})(?:-(?:\1\.)?(\d{1,15}))?$/;

/** Reads steps, lists and ranges. Within a known `plan`, a step's own number is enough. */
export function readRanges(typed: string[], plan?: number): StepRange[] {
  const text = typed.join(",").replace(/\s*(?:[-–]|\.\.|\bto\b)\s*/g, "-");
  const words = text.split(/[\s,;]+|\band\b/).filter(Boolean);
  if (words.length === 0) throw notAStep(text);
  return words.map((word) => {
    const full = plan !== undefined && !word.includes(".") ? `${plan}.${word}` : word;
    const [, id, first, last = first] = RANGE.exec(full) ?? [];
    if (!id || Number(first) > Number(last)) throw notAStep(word);
    return { plan: Number(id), first: Number(first), last: Number(last) };
  });
}

export function readRef(typed: string): { plan: number; step: number } {
  const [range, ...more] = readRanges([typed]);
  if (range && range.first === range.last && more.length === 0) {
    return { plan: range.plan, step: range.first };
  }
  throw new TaskHelperError("input", `"${clip(typed, 40)}" is several steps.`, "Name one.");
}

/** Whole plans such as `3`, or steps. Never both, since a slip would then cost a plan. */
export function readTargets(typed: string[]): { plans: number[] } | { steps: string[] } {
  const plans = typed.flatMap((word) => /^#?(\d{1,15})$/.exec(word)?.[1] ?? []).map(Number);
  if (plans.length === typed.length) return { plans };
  if (plans.length === 0 && typed.some((word) => word.includes("."))) return { steps: typed };
  throw new TaskHelperError(
    "input",
    `"${clip(oneLine(typed.join(" ")), 40)}" is not a list of plans or a list of steps.`,
    "A plan is a number, such as 3, and a step is like 3.2. Name only one kind at a time.",
  );
}

/** Both ends must exist. Ids between them may have been deleted. */
export function stepsIn(plan: Plan, { first, last }: StepRange): Step[] {
  stepOf(plan, first);
  stepOf(plan, last);
  return plan.steps!.filter(({ id }) => id >= first && id <= last);
}

export function stepOf(plan: Plan, id: number): Step {
  const step = plan.steps?.find((each) => each.id === id);
  if (step) return step;
  const message = `There is no step ${plan.id}.${id}.`;
  throw plan.steps
    ? new TaskHelperError("not_found", message, "Check its number.", {
        remedy: "show-plan",
        planId: plan.id,
      })
    : new TaskHelperError("not_found", message, "That plan is only text.", {
        remedy: "revise-plan",
        planId: plan.id,
      });
}

function notAStep(typed: string): TaskHelperError {
  if (/^\d{1,15}$/.test(typed)) {
    const hint = `A step has two numbers, such as ${typed}.1. A whole plan can be edited or archived.`;
    return new TaskHelperError("input", `"${typed}" is not a step.`, hint);
  }
  return new TaskHelperError(
    "input",
    `"${clip(oneLine(typed), 40)}" is not a step.`,
    "A step is its plan's number and its own, such as 3.2. A range stays in one plan: 3.2-3.5.",
  );
}
