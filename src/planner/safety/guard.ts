// A small model leaves out the step that keeps a person alive, and cannot be asked for it. So the
// precaution is ours.
import { isOpen, type Step, totalMinutes } from "../../plan/plan.ts";
import { freeMinutes } from "../../time/week.ts";
import { type Interview, yesOrNo } from "../ask.ts";
import type { Brief } from "../brief.ts";
import { chained } from "../draft.ts";
import { hazardsOf, oddsOf } from "./detect.ts";
import type { Hazard } from "./hazards.ts";
import { handedOver, withLastCheck } from "./work.ts";

/** The log-odds of Yes over which a fact rules an activity out. */
const BARRED = 0.5;
const MARK = "(Added by task-helper, not by the model.)";

const titleOf = ({ title }: Hazard): string => `Safety: ${title}`;
const handOverTitleOf = ({ involves }: Hazard): string =>
  `Safety: find someone else for what involves ${involves}`;

export const isPrecaution = ({ detail }: Step): boolean => !!detail?.endsWith(MARK);

/**
 * The steps, after a precaution for each hazard of the goal and of `newWork`. They come first, since
 * nothing tells which step is the dangerous one. `known` are the plan's steps so far, and new ids
 * follow `lastId`.
 */
export async function guarded(
  steps: Step[],
  { newWork, known, lastId }: { newWork: string; known: Step[]; lastId: number },
  { goal, memory }: Brief,
  talk: Interview,
): Promise<Step[]> {
  const ofGoal = await hazardsOf(goal, talk);
  const ofNewWork = newWork ? await hazardsOf(newWork, talk) : [];
  const found = [...new Set([...ofGoal, ...ofNewWork])];
  const barred = memory ? await barredBy(memory, found, talk) : [];
  // A precaution that was ticked does not cover work that is added later.
  const fresh = found.filter((hazard) =>
    (ofNewWork.includes(hazard) ? known.filter(isOpen) : known).every(
      ({ title }) => title !== titleOf(hazard) && title !== handOverTitleOf(hazard),
    ),
  );
  const added = chained(
    fresh.map((hazard) => precautionFor(hazard, barred.includes(hazard))),
    lastId + 1,
  );
  const precautions = [...steps.filter(isPrecaution), ...added];
  const notice = fresh.find(({ waitDays }) => waitDays)?.waitDays;
  const work: Step[] = [];
  for (const step of steps.filter((each) => !isPrecaution(each))) {
    const next = { ...step };
    if (!work.some(({ id }) => step.after.includes(id))) {
      next.after = [...new Set([...step.after, ...precautions.map(({ id }) => id)])];
      if (notice && !step.on) Object.assign(next, { waitDays: notice, withinDays: undefined });
    }
    work.push(next);
  }
  let checked = found.reduce(withLastCheck, work);
  for (const hazard of ofGoal) {
    const { trade } = hazard;
    if (trade && (await oddsOf(goal, trade.work, talk)) > 0)
      checked = await handedOver(checked, [hazard], trade.who, talk);
  }
  return [...precautions, ...(await handedOver(checked, barred, "someone else", talk))];
}

function precautionFor(hazard: Hazard, isBarred: boolean): Omit<Step, "id" | "after"> {
  const [title, lead] = isBarred ? [handOverTitleOf, "Pass this on. "] : [titleOf, ""];
  const detail = `${lead}${hazard.advice} ${MARK}`;
  return { title: title(hazard), detail, minutes: 5, status: "open" };
}

/** A guarded job that fits in a day is kept to one, or the power would be off days before the work. */
export function inOneGo(steps: Step[], { week }: Brief): Step[] {
  const isBrief = totalMinutes(steps) <= Math.max(...week.map(freeMinutes));
  const hasDates = steps.some(({ waitDays, repeat, on, who }) => waitDays ?? repeat ?? on ?? who);
  if (!steps.some(isPrecaution) || !isBrief || hasDates) return steps;
  return steps.map((step) => (step.after.length > 0 ? { ...step, withinDays: 0 } : step));
}

/** The hazards that the user is known not to be up to. A model's steps ignore such a fact. */
async function barredBy(memory: string, hazards: Hazard[], talk: Interview): Promise<Hazard[]> {
  const barred: Hazard[] = [];
  for (const hazard of hazards.filter(({ cues }) => cues.test(memory))) {
    const question = `${memory}\nGoing by that, would I be unable or unwilling to do a job that involves ${hazard.involves}?`;
    const { value = -Infinity } = await talk.ask(yesOrNo("safety", question));
    if (value > BARRED) barred.push(hazard);
  }
  return barred;
}
