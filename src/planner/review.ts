// Code, not a model, judges a draft: models are poor at arithmetic and at seeing their own gaps.
import type { Plan, Step } from "../plan/plan.ts";
import { counted } from "../text.ts";
import { duration } from "../time/duration.ts";
import { type Brief, dated } from "./brief.ts";
import type { Draft, Outline } from "./draft.ts";

export interface Review {
  /** Clauses for a model, such as `steps 2, 3 have the same title`. */
  findings: string[];
  daysLate: number;
}

export function review(draft: Draft, outline: Outline, brief: Brief): Review {
  const { steps, deadline } = draft;
  const plan = { ...draft, id: 0, goal: brief.goal, start: brief.start };
  const late = lateness({ ...plan, plan: "", mode: "reasoned", timestamp: 0 }, brief);
  const findings = [
    late && `${late.text}, so cut or shorten the steps that matter least`,
    outline.hasEvent &&
      deadline &&
      !steps.some(({ on }) => on) &&
      `no step is the event itself, fixed on its date (${deadline} at the latest)`,
    outline.needsPractice &&
      !steps.some(({ repeat }) => repeat) &&
      "the goal takes regular practice, but no step is a routine",
    ...repeats(steps),
    ...(deadline ? [] : endlessWaits(steps)),
  ];
  return { findings: findings.flatMap((text) => text || []), daysLate: late?.days ?? 0 };
}

export function isBetter(one: Review, other: Review): boolean {
  return (one.findings.length - other.findings.length || one.daysLate - other.daysLate) < 0;
}

/** How far a plan overruns its deadline or a fixed date, if it does. */
export function lateness(plan: Plan, brief: Brief): { text: string; days: number } | undefined {
  const trouble = brief.schedule(plan).troubles.find((each) => each.plan.id === plan.id);
  if (trouble?.kind !== "deadline" && trouble?.kind !== "fixed-date") return undefined;
  const { days, minutes, date } = trouble;
  const late = `${counted(days, "day")} after ${dated(date)}`;
  const what =
    trouble.kind === "deadline"
      ? `the work would end ${late}, the deadline`
      : `the work for "${trouble.step.title}" would end ${late}, its date`;
  const why = minutes > 0 ? `${duration(minutes)} does not fit` : "the waits are too long";
  return { text: `${what}: ${why}`, days };
}

function repeats(steps: Step[]): string[] {
  const ids = new Map<string, number[]>();
  for (const { id, title } of steps.filter(({ repeat }) => !repeat)) {
    ids.set(title.toLowerCase(), [...(ids.get(title.toLowerCase()) ?? []), id]);
  }
  return [...ids.values()]
    .filter((same) => same.length > 1)
    .map((same) => `steps ${same.join(", ")} have the same title: keep one, or make it a routine`);
}

function endlessWaits(steps: Step[]): string[] {
  return steps
    .filter(({ id, repeat }) => repeat && !repeat.until && steps.some((s) => s.after.includes(id)))
    .map(({ id }) => `routine ${id} has no last day, so the steps after it could never start`);
}
