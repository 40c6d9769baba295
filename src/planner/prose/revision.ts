// A small model cannot keep ids or links, so it writes the list again and code matches the titles.
import { dataBlock } from "../../model/model.ts";
import { isOpen, type Plan, refOf, type Step, totalMinutes } from "../../plan/plan.ts";
import { hasRunItsCourse, lastStepId } from "../../plan/revision.ts";
import { clip } from "../../text.ts";
import { shortDay } from "../../time/day.ts";
import type { Question } from "../ask.ts";
import type { Brief } from "../brief.ts";
import { chained, checkDraft, type Draft, type DraftStep } from "../draft.ts";
import { lateness } from "../review.ts";
import { isPrecaution } from "../safety/guard.ts";
import { listQuestion } from "./prompts.ts";
import { timed } from "./timing.ts";

const TEXT_LIMIT = 4000;
/** As many as fit in one reply. Later ones are left as they are. */
const STEPS_SHOWN = 14;

export function revisionQuestion(brief: Brief, plan: Plan, note?: string): Question<Draft> {
  const { steps = [] } = plan;
  // The model is not shown our precautions, so it cannot drop or reword them.
  const open = steps.filter((step) => isLeft(step, brief) && !isPrecaution(step));
  const [shown, later] = [open.slice(0, STEPS_SHOWN), open.slice(STEPS_SHOWN)];
  const late = lateness(plan, brief);
  const task = [
    dataBlock("plan", clip(plan.steps ? describePlan(plan, shown, brief) : plan.plan, TEXT_LIMIT)),
    late,
    note && `My note: ${note}`,
    "Write the steps that are left again, changed to suit that. Keep the title of a step that stays.",
  ];
  return listQuestion("revision", brief, task.filter(Boolean).join("\n"), (items) => {
    const named = (among: Step[], title: string): Step | undefined =>
      among.find((step) => step.title.toLowerCase() === title.toLowerCase());
    const fresh = items.filter(({ title }) => named(shown, title) ?? !named(steps, title));
    const proposed = timed(fresh).map((step, at): DraftStep => {
      const old = named(shown, step.title);
      if (!old) return { ...step, id: lastStepId(plan) + 1 + at, after: [] };
      return { ...old, minutes: old.repeat ? old.minutes : fresh[at]!.minutes || old.minutes };
    });
    const precautions = steps.filter((step) => isOpen(step) && isPrecaution(step));
    const all = [...precautions, ...linked([...proposed, ...later], steps, open)];
    return checkDraft({ steps: all }, brief.today, plan);
  });
}

export function breakdownQuestion(
  brief: Brief,
  _plan: Plan,
  step: Step,
  note?: string,
): Question<Draft> {
  const task = [
    `One step of it is: ${[step.title, step.detail].filter(Boolean).join(". ")}`,
    note && `My note: ${note}`,
    "Break only that step into a few smaller ones.",
  ];
  const about = { ...brief, deadline: undefined };
  return listQuestion("revision", about, task.filter(Boolean).join("\n"), (items) => {
    const parts = timed(items);
    if (parts.length < 2) return { problems: ["there are fewer than two steps"] };
    // The step's own estimate is the better one, so the parts share it.
    const scale = step.minutes / totalMinutes(parts);
    for (const part of parts)
      part.minutes = Math.max(Math.round((part.minutes * scale) / 5), 1) * 5;
    return checkDraft({ steps: chained(parts) }, brief.today);
  });
}

const isLeft = (step: Step, { today }: Brief): boolean =>
  isOpen(step) && !hasRunItsCourse(step, today);

function describePlan(plan: Plan, shown: Step[], brief: Brief): string {
  const { slotsOf } = brief.schedule(plan);
  const done = plan.steps!.filter((step) => !isLeft(step, brief)).map(({ title }) => title);
  const lines = shown.map((step, at) => {
    const date = slotsOf(refOf(plan, step))[0]?.date;
    const when = date
      ? `, ${step.repeat ? "regularly from" : "on"} ${shortDay(date, brief.today)}`
      : "";
    return `${at + 1}. **${step.title}** (${step.minutes} minutes${when})`;
  });
  const finished = done.length > 0 ? [`Finished: ${clip(done.join("; "), TEXT_LIMIT / 4)}`] : [];
  return [...finished, "Left to do:", ...lines].join("\n");
}

/** A step keeps its links if it still follows the same step. Otherwise it waits for the one before. */
function linked(steps: DraftStep[], known: Step[], open: Step[]): DraftStep[] {
  const passed = new Set(known.filter((step) => !open.includes(step)).map(({ id }) => id));
  return steps.map((step, at) => {
    const was = open.findIndex(({ id }) => id === step.id);
    const isInPlace = was >= 0 && open[was - 1]?.id === steps[at - 1]?.id;
    const keepsLinks = isInPlace && step.after.every((id) => passed.has(id));
    // Nothing can wait for a routine that never ends.
    const previous = steps.slice(0, at).findLast(({ repeat }) => !repeat || repeat.until);
    passed.add(step.id);
    return keepsLinks ? step : { ...step, after: previous ? [previous.id] : [] };
  });
}
