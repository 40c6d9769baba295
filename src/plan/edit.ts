import { TaskHelperError } from "../errors.ts";
import type { Day } from "../time/day.ts";
import type { Plan, Step } from "./plan.ts";
import { lastStepId } from "./revision.ts";

export interface StepRef {
  plan: number;
  step: number;
}

/** Reads `3.2` as text, so that 1.10 is never 1.1. */
export function readRef(typed: string): StepRef {
  const [, plan, step] = /^(\d{1,15})\.(\d{1,15}),?$/.exec(typed.trim()) ?? [];
  if (plan && step) return { plan: Number(plan), step: Number(step) };
  const hint = "A step is its plan's number and its own, such as 3.2.";
  throw new TaskHelperError("input", `"${typed}" is not a step.`, hint);
}

export function stepOf(plan: Plan, id: number): Step {
  const step = plan.steps?.find((each) => each.id === id);
  if (step) return step;
  throw new TaskHelperError(
    "not_found",
    `There is no step ${plan.id}.${id}.`,
    plan.steps
      ? `\`task-helper show ${plan.id}\` lists the steps.`
      : `That plan is only text. \`task-helper revise ${plan.id}\` turns it into steps.`,
  );
}

export function withStep(plan: Plan, id: number, change: (step: Step) => Step): Plan {
  const target = stepOf(plan, id);
  return { ...plan, steps: plan.steps?.map((step) => (step === target ? change(step) : step)) };
}

/**
 * A sitting on a long step becomes a finished step of its own. The schedule, totals, exports and
 * revisions then need to know nothing about parts.
 */
export function withPartDone(plan: Plan, step: Step, minutes: number, today: Day): Plan {
  const id = lastStepId(plan) + 1;
  const part: Step = {
    id,
    title: `${step.title} (part)`,
    minutes,
    after: step.after,
    status: "done",
    phase: step.phase,
    waitDays: step.waitDays,
    finishedOn: today,
  };
  const split = (each: Step): Step[] =>
    each.id === step.id
      ? [
          part,
          {
            ...each,
            minutes: step.minutes - minutes,
            after: [...each.after, id],
            waitDays: undefined,
          },
        ]
      : [each];
  const { beforeRevision: before } = plan;
  return {
    ...plan,
    steps: plan.steps?.flatMap(split),
    lastStepId: id,
    // Undoing a revision must not bring back the work that was done.
    beforeRevision: before && { ...before, steps: before.steps?.flatMap(split) },
  };
}
