// What a hazard changes in the model's own steps.
import type { Step } from "../../plan/plan.ts";
import type { Interview } from "../ask.ts";
import { oddsOf } from "./detect.ts";
import type { Hazard } from "./hazards.ts";

/** The precaution at the head of the plan is long forgotten by the step that needs this. */
export function withLastCheck(steps: Step[], { lastCheck }: Hazard): Step[] {
  if (!lastCheck) return steps;
  const { opens, resumes, advice } = lastCheck;
  const reminder = `Safety, from task-helper: ${advice}.`;
  const opened = steps.findIndex(({ title }) => opens.test(title));
  const due = steps.find((step, at) => at > opened && resumes.test(wordsOf(step)));
  if (opened < 0 || steps.some(({ detail }) => detail?.includes(reminder))) return steps;
  return steps.map((step) =>
    step === due ? { ...step, detail: `${reminder} ${step.detail ?? ""}`.trim() } : step,
  );
}

const wordsOf = ({ title, detail = "" }: Step): string => `${title}. ${detail}`;

/** What lies between two steps on a ladder is done on it too, so the whole stretch is handed over. */
export async function handedOver(
  steps: Step[],
  hazards: Hazard[],
  who: string,
  talk: Interview,
): Promise<Step[]> {
  const involved: number[] = [];
  for (const [at, words] of steps.map(wordsOf).entries()) {
    for (const { cues, involves } of hazards)
      if (cues.test(words) || (await oddsOf(words, involves, talk)) > 0) involved.push(at);
  }
  const [first, last] = [Math.min(...involved), Math.max(...involved)];
  return steps.map((step, at) =>
    at >= first && at <= last ? { ...step, who: step.who ?? who } : step,
  );
}
