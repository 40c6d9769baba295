import { dataBlock } from "../model/model.ts";
import { isOpen, type Plan, type Step } from "../plan/plan.ts";
import { lastStepId } from "../plan/revision.ts";
import { clip } from "../text.ts";
import { type Question, question } from "./ask.ts";
import { type Brief, describeBrief } from "./brief.ts";
import { compactSteps } from "./compact-prompts.ts";
import { checkDraft, type Draft, type DraftStep } from "./draft.ts";
import { planSchema, STEP_RULES, systemFor } from "./prompts.ts";

const TEXT_LIMIT = { full: 50_000, compact: 4000 };

export function fullRevision(brief: Brief, plan: Plan, note: string | undefined): Question<Draft> {
  const { steps = [] } = plan;
  const task = plan.steps
    ? `Revise this plan's open work. Reply with all the open steps that it should now have, and no finished ones.
Change only what my note or the time left calls for. A step that stays keeps its id and its fixed date. New steps take ids from ${lastStepId(plan) + 1}. "after" may name finished steps.
${dataBlock("plan", steps.map(describeStep).join("\n"))}`
    : `Turn this plan into steps, keeping what it says.\n${dataBlock("plan", clip(plan.plan, TEXT_LIMIT.full))}`;
  return question({
    stage: "revision",
    system: systemFor(brief, STEP_RULES),
    messages: [
      { role: "user", text: [describeBrief(brief), task, noteLine(note)].join("\n\n").trim() },
    ],
    schema: planSchema.omit({ deadline: true }),
    check: (reply) =>
      checkDraft({ ...reply, steps: withKnownIds(reply.steps, steps) }, brief.today, steps),
  });
}

/** A small model copies whatever it is shown, so it plans the rest anew and code matches the titles. */
export function compactRevision(
  brief: Brief,
  plan: Plan,
  note: string | undefined,
): Question<Draft> {
  const { steps = [] } = plan;
  const titles = (chosen: Step[]): string =>
    chosen.map(({ title }) => title).join("; ") || "nothing";
  const state = plan.steps
    ? `Finished: ${titles(steps.filter((step) => !isOpen(step)))}\nWas to do next: ${titles(steps.filter(isOpen))}`
    : plan.plan;
  const task = `\n${dataBlock("plan", clip(state, TEXT_LIMIT.compact))}\n${noteLine(note)}\nPlan only the work that is left.`;
  return compactSteps(brief, { stage: "revision", task, phases: [] }, (fresh) => {
    const finished = new Set(steps.filter((step) => !isOpen(step)).map(({ title }) => title));
    const ids = fresh
      .filter(({ title }) => !finished.has(title))
      .map((step, at) => ({
        ...step,
        id: steps.find(({ title }) => title === step.title)?.id ?? lastStepId(plan) + 1 + at,
      }));
    return ids.map((step, at) => ({ ...step, after: at > 0 ? [ids[at - 1]!.id] : [] }));
  });
}

function noteLine(note: string | undefined): string {
  return note ? `My note: ${note}` : "";
}

function describeStep(step: Step): string {
  const { id, status, finishedOn, phase, title, detail, minutes, after, waitDays, on } = step;
  return JSON.stringify({
    id,
    status,
    finishedOn,
    phase,
    title,
    detail,
    minutes,
    after,
    waitDays,
    on,
  });
}

/** Some models number their reply from 1 again. A title that only one step has says which is meant. */
function withKnownIds(reply: DraftStep[], known: Step[]): DraftStep[] {
  const only = <T extends { title: string }>(list: T[], title: string): T | undefined => {
    const matches = list.filter((each) => each.title === title);
    return matches.length === 1 ? matches[0] : undefined;
  };
  const open = known.filter(isOpen);
  const meant = reply.map(({ title }) => only(reply, title) && only(open, title)?.id);
  const isRenumbered = reply.some(({ id }, at) => meant[at] !== undefined && meant[at] !== id);
  if (!isRenumbered) return reply;
  let last = Math.max(...known.map(({ id }) => id), ...reply.map(({ id }) => id));
  const ids = new Map(
    reply.map(({ id, title }, at) => {
      const isSame = known.some((step) => step.id === id && step.title === title);
      return [id, meant[at] ?? (isSame ? id : ++last)];
    }),
  );
  return reply.map((step) => ({
    ...step,
    id: ids.get(step.id)!,
    after: step.after.map((id) => ids.get(id) ?? id),
  }));
}
