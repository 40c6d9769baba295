// Reads estimates, waits and the day of an event from the times that a small model states.
import type { OutlineStep } from "../../formats/import/outline.ts";
import { DEFAULT_MINUTES } from "../../plan/plan.ts";
import type { Day } from "../../time/day.ts";
import { daysIn, minutesIn } from "../../time/lengths.ts";
import { repeatIn } from "../../time/phrase.ts";
import type { DraftStep } from "../draft.ts";

export type Unlinked = Omit<DraftStep, "id" | "after">;

export const SHORTEST_STEP = 5;
const LONGEST_STEP = 4 * 60;
/** Nobody works this many minutes at a stretch, so they are time that passes. */
const HALF_A_DAY = 12 * 60;
/** A shorter wait is sat out on the day. */
export const SHORTEST_WAIT = 2 * 60;
const LONGEST_WAIT_DAYS = 120;
/** Beside an estimate, a longer span is seldom a wait: "a passport valid for six months". */
const LONGEST_ASIDE_DAYS = 3;

/** The title that the model is asked to give a wait. */
const WAIT = /^wait(?:$| (?:for|until|\d))/i;
/** "2 weeks ahead" says when a step is done, not how long it takes. */
const LEAD_TIME = /\b(?:hour|day|night|evening|week|month)s? (?:ahead|before|prior|in advance)\b/i;
const THE_EVE = /\bthe (?:day|night|evening) before\b/i;

/** Steps with hands-on minutes, and with the time that merely passes turned into waits. */
export function timed(items: OutlineStep[], waitsOnNature = false): Unlinked[] {
  // Where most steps are timed in days or weeks, those are spent at work, about an hour a day.
  const spans = items.map(({ timing = "" }) => (LEAD_TIME.test(timing) ? 0 : daysIn(timing)));
  const isSlowWork = !waitsOnNature && spans.filter(Boolean).length > Math.max(items.length / 2, 2);
  let pause = 0;
  return items.map((item, at) => {
    const { title, detail, phase } = item;
    const isWait = WAIT.test(title);
    const workDays = isSlowWork && !isWait ? spans[at] : 0;
    const passes = workDays ? 0 : daysPassing(item, isWait);
    const minutes = workDays ? Math.min(workDays * 60, LONGEST_STEP) : handsOn(item);
    // Time passes after a step, but a wait is ticked when it is over, and so is a plan's last step.
    const comesAfter = isWait || at === items.length - 1;
    const waitDays = comesAfter ? Math.max(pause, passes) : pause;
    pause = comesAfter ? 0 : passes;
    return { title, detail, phase, minutes: isWait ? SHORTEST_STEP : minutes, waitDays };
  });
}

function daysPassing({ title, detail = "", timing = "" }: OutlineStep, isWait: boolean): number {
  const spanIn = (text: string): number => {
    const minutes = minutesIn(text) ?? 0;
    const isLong = minutes >= (isWait ? SHORTEST_WAIT : HALF_A_DAY);
    return daysIn(text) ?? (isLong ? Math.ceil(minutes / 1440) : 0);
  };
  if (isWait) {
    const text = `${timing} ${title} ${detail}`;
    return Math.min(spanIn(text) || Number(!minutesIn(text)), LONGEST_WAIT_DAYS);
  }
  const [stated, aside] = [timing, detail].map((text) =>
    LEAD_TIME.test(text) || repeatIn(text) ? 0 : spanIn(text),
  );
  return Math.min(stated || (aside! <= LONGEST_ASIDE_DAYS ? aside! : 0), LONGEST_WAIT_DAYS);
}

function handsOn({ minutes }: OutlineStep): number {
  if (!minutes || minutes >= HALF_A_DAY) return DEFAULT_MINUTES;
  return Math.min(Math.ceil(minutes / SHORTEST_STEP) * SHORTEST_STEP, LONGEST_STEP);
}

/** Fixes the last step on the event's date, and holds back the work of that day and its eve. */
export function withEvent(before: Unlinked[], sameDay: Unlinked[], date: Day): Unlinked[] {
  return [
    ...before.map((step) =>
      !step.repeat && THE_EVE.test(`${step.title} ${step.detail}`)
        ? { ...step, daysBefore: 1 }
        : step,
    ),
    ...sameDay.map((step, at) => ({
      ...step,
      waitDays: 0,
      ...(at === sameDay.length - 1 ? { on: date } : { daysBefore: 0 }),
    })),
  ];
}
