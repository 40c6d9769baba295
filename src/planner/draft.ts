import { allFields, valueOf } from "../plan/fields.ts";
import { isOpen, type Plan, type Step } from "../plan/plan.ts";
import { problemsOf } from "../plan/problems.ts";
import { hasRunItsCourse } from "../plan/revision.ts";
import { oneLine } from "../text.ts";
import type { Day } from "../time/day.ts";
import type { Checked } from "./ask.ts";
import type { Query } from "./brief.ts";

/** A step as a model wrote it. A model cannot finish one. */
export type DraftStep = Omit<Step, "status" | "sessions" | "took" | "finishedOn">;

/** A plan's content once code has checked it. */
export interface Draft extends Pick<Plan, "summary" | "assumptions" | "deadline"> {
  steps: Step[];
}

/** What a model made of a goal before it wrote any steps. */
export interface Outline {
  /** The goal leads up to one occasion, such as an exam or a party. */
  hasEvent: boolean;
  /** The goal takes regular practice. */
  needsPractice: boolean;
  /** For a small model: the day of that occasion. */
  eventDay?: Day | undefined;
  /** For a small model: something has to grow or ripen, so its days and weeks are not work. */
  waitsOnNature?: boolean;
  risks?: string[];
  questions?: Query[] | undefined;
}

/** Cleans the text, and checks what a schema cannot say. `was` is the plan under revision. */
export function checkDraft(
  reply: Pick<Draft, "deadline"> & {
    summary?: string | null;
    assumptions?: string[] | null;
    steps: DraftStep[];
  },
  today: Day,
  was?: Pick<Plan, "steps">,
): Checked<Draft> {
  const known = was?.steps ?? [];
  // A stage that is over counts as finished, unless the reply gives it more days.
  const isOver = (step: Step): boolean =>
    hasRunItsCourse(step, today) && !reply.steps.some(({ id }) => id === step.id);
  const finished = known.filter((step) => !isOpen(step) || isOver(step));
  const steps = reply.steps
    .filter(({ id }) => !finished.some((step) => step.id === id))
    .map(toStep);
  const { deadline } = reply;
  const problems = problemsOf({ deadline, steps: [...steps, ...finished] }, { today, was }).map(
    ({ text }) => text,
  );
  for (const { id, title } of steps) {
    if (title && !/[\p{L}\p{N}\p{So}]/u.test(title)) problems.push(`step ${id} has no title`);
  }
  const isComplete = known.length > 0 && finished.length === known.length;
  if (steps.length === 0 && !isComplete) problems.push("there are no steps to do");
  if (problems.length > 0) return { problems };
  const summary = oneLine(reply.summary ?? "");
  return {
    value: {
      ...(deadline && { deadline }),
      ...(summary && { summary }),
      assumptions: cleanList(reply.assumptions ?? []),
      steps,
    },
  };
}

export function cleanList(items: string[]): string[] {
  return [...new Set(items.map(oneLine))].filter(Boolean);
}

/** Keeps the fields that say something, each in the form in which it is stored. */
function toStep(draft: DraftStep): Step {
  const [step, repeat]: Record<string, unknown>[] = [{}, {}];
  for (const field of allFields) {
    const given = valueOf(draft, field) ?? "";
    const value = typeof given === "string" ? oneLine(given) : given;
    if (value === "" || (Array.isArray(value) && value.length === 0)) continue;
    (field.inRepeat ? repeat : step)![field.key] = field.type.stored(value) ?? value;
  }
  const { id, minutes, after } = draft;
  return {
    id,
    ...step,
    title: oneLine(draft.title).replace(/(?<!\.)\.$/, ""),
    minutes,
    after: [...new Set(after)],
    status: "open",
    ...(draft.repeat && { repeat: { every: draft.repeat.every, ...repeat } }),
  };
}

/** Each step after the one before it, numbered from `first`. */
export function chained<S extends object>(
  steps: S[],
  first = 1,
): (S & Pick<Step, "id" | "after">)[] {
  return steps.map((step, at) => ({ ...step, id: first + at, after: at ? [first + at - 1] : [] }));
}
