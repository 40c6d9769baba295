import { isOpen, type Plan, type Step } from "../plan/plan.ts";
import { problemsOf } from "../plan/problems.ts";
import { oneLine } from "../text.ts";
import type { Day } from "../time/day.ts";
import type { Checked } from "./ask.ts";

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
  risks?: string[];
}

/** Cleans the text, and checks what a schema cannot say. `was` is the plan under revision. */
export function checkDraft(
  reply: Omit<Draft, "steps"> & { steps: DraftStep[] },
  today: Day,
  was?: Pick<Plan, "steps">,
): Checked<Draft> {
  const known = was?.steps ?? [];
  const finished = known.filter((step) => !isOpen(step));
  const steps = reply.steps
    .filter(({ id }) => !finished.some((step) => step.id === id))
    .map((step) =>
      toStep(
        step,
        known.find(({ id }) => id === step.id),
      ),
    );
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

/** A revision may change when a step is done, but does not free it by saying nothing. */
function toStep(step: DraftStep, old: Partial<Step> = {}): Step {
  const { id, minutes, after, waitDays } = step;
  const [phase, detail] = [oneLine(step.phase ?? ""), oneLine(step.detail ?? "")];
  const [on, from, at] = [step.on || old.on, step.from || old.from, step.at || old.at];
  const days = step.days?.length ? [...new Set(step.days)] : old.days;
  const repeat = step.repeat ?? old.repeat;
  const daysBefore = step.daysBefore ?? old.daysBefore;
  return {
    id,
    title: oneLine(step.title).replace(/(?<!\.)\.$/, ""),
    minutes,
    after: [...new Set(after)],
    status: "open",
    ...(phase && { phase }),
    ...(detail && { detail }),
    ...(waitDays ? { waitDays } : {}),
    ...(on && { on }),
    ...(from && { from }),
    ...(at && (on || repeat) && { at }),
    ...(days && { days }),
    ...(daysBefore !== undefined && { daysBefore }),
    ...(repeat && { repeat }),
  };
}

/** Each step after the one before it, numbered from `first`. */
export function chained<S extends object>(
  steps: S[],
  first = 1,
): (S & Pick<Step, "id" | "after">)[] {
  return steps.map((step, at) => ({ ...step, id: first + at, after: at ? [first + at - 1] : [] }));
}
