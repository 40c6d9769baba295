// Spreads a plan's work over the time there is. Both rules look only at the last day worked and at
// what is left, so whoever follows the schedule gets the rest of the same schedule tomorrow.
import { isOpen, type Plan } from "../plan/plan.ts";
import { toDayNumber } from "../time/day.ts";
import { type Diary, runningTotal } from "./diary.ts";
import type { Starts, Target } from "./targets.ts";
import { ALWAYS, NEVER, type Setting } from "./tasks.ts";

/** How far back a day's work can still earn a rest. */
const MEMORY_DAYS = 366;
/** Work is put off only while the days to come would be no fuller than this. */
const COMFORTABLE_LOAD = 0.8;
/** How far into its day a sitting counts as beginning. Under a half, plans run a little ahead. */
const INTO_THE_DAY = 0.35;

/** The last day that a plan was worked on, and for how long. */
export interface Sitting {
  day: number;
  minutes: number;
}

interface Work {
  target: Target;
  starts: Starts;
  left: number;
}

export function lastSitting(plan: Plan, { pace, today }: Setting): Sitting {
  let last = { day: ALWAYS, minutes: 0 };
  const add = (date: string, minutes: number): void => {
    const day = toDayNumber(date);
    if (day > last.day && day <= today) last = { day, minutes };
    else if (day === last.day) last.minutes += minutes;
  };
  let isInTurn = true;
  for (const step of plan.steps ?? []) {
    if (step.on || step.repeat) continue;
    const { sessions = [], finishedOn, status } = step;
    const sittings = sessions.filter(({ day }) => day !== finishedOn);
    for (const { day, took = 0 } of sittings) add(day, took);
    isInTurn &&= !isOpen(step);
    // A step skipped in its turn keeps its place, so that nothing moves up.
    if (finishedOn && (status === "done" || isInTurn)) {
      const earlier = sittings.reduce((sum, { took = 0 }) => sum + took, 0);
      add(finishedOn, Math.max(pace.minutesOf(plan, step) - earlier, 0));
    }
  }
  return last;
}

/**
 * Says when a plan is next due. A sitting that was a tenth of the work buys a tenth of the free time
 * until that work's aim. `work` is the plan's dated work, in order of aim.
 */
export type RestRule = (last: Sitting, work: Work[]) => number;

export function restRule(sittings: Sitting[], { today, freeOn }: Setting): RestRule {
  const recent = sittings.filter(({ day }) => day > today - MEMORY_DAYS);
  const origin = recent.reduce((first, { day }) => Math.min(first, day), today);
  const freeUntil = runningTotal(origin, freeOn);
  return ({ day, minutes }, work) => {
    if (day < origin || minutes === 0) return day;
    const start = freeUntil(day - 1) + freeOn(day) * INTO_THE_DAY;
    let [before, resumes, latest] = [minutes, Infinity, NEVER];
    for (const { target, starts, left } of work) {
      const { landsOn } = starts;
      if (left === 0) continue;
      if (landsOn > day && target.timing === "paced") {
        const share = minutes / (before + Math.max(left - minutes, 0));
        resumes = Math.min(resumes, start + (freeUntil(landsOn) - start) * share);
        latest = Math.min(latest, landsOn, day + target.longestRest);
      }
      before += left;
    }
    let next = day;
    if (latest !== NEVER) while (next < latest && freeUntil(next) < resumes) next++;
    return next;
  };
}

/** The work of all plans that shares an aim and a due day. */
export interface Demand {
  aim: number;
  due: number;
  left: number;
}

/** The latest aim whose work cannot comfortably wait for tomorrow. `demands` are in order of aim. */
export function pressedUntil(day: number, demands: Demand[], { roomUntil }: Diary): number {
  const gone = roomUntil(day);
  let [work, pressed] = [0, ALWAYS];
  for (const { aim, due, left } of demands) {
    if (left === 0 || due < day) continue;
    work += left;
    if (work > (roomUntil(aim) - gone) * COMFORTABLE_LOAD) pressed = aim;
  }
  return pressed;
}
