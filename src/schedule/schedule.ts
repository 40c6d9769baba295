// The schedule: a pure function of the plans, the calendar and the present moment.
// docs/schedule.md gives its rules.
import { type Plan, refOf, type Step } from "../plan/plan.ts";
import {
  type Day,
  type DayRange,
  dayOf,
  fromDayNumber,
  toDayNumber,
  type Weekday,
  WEEKDAY_KEYS,
  weekdayOfNumber,
} from "../time/day.ts";
import { freeMinutes, type UsualWeek } from "../time/week.ts";
import { arrange, entriesOf } from "./arrange.ts";
import type { Calendar } from "./calendar.ts";
import type { Job } from "./choose.ts";
import { type FreeDays, remembered, totalOf } from "./diary.ts";
import { groupedBy, listingOf, type Slot } from "./listing.ts";
import { type Pace, paceOf } from "./pace.ts";
import type { Rhythm } from "./routines.ts";
import { needlessSteps, NEVER, numberOf, type Setting } from "./tasks.ts";
import { spareTime, type Trouble, troublesOf } from "./troubles.ts";

export type { Slot, Trouble };

/** Work that would come later than this gets no date. */
const HORIZON_DAYS = 3653;

export interface Circumstances {
  calendar: Calendar;
  /** Routines choose their days from it. */
  week: UsualWeek;
  today: Day;
  /** The wall-clock time, in minutes after midnight. */
  minute: number;
  timeZone?: string | undefined;
}

export interface Routine {
  every: NonNullable<Step["repeat"]>["every"];
  /** Empty for a monthly routine. */
  weekdays: Weekday[];
  first: Day;
  /** Absent for a routine with no end. */
  last?: Day | undefined;
  /** By its rule, whatever was done, skipped or moved. */
  fallsOn: (day: Day) => boolean;
}

export interface AgendaDay {
  date: Day;
  /** What the week, days away and calendars leave, before any step. */
  freeMinutes: number;
  isAway: boolean;
  /** What is still to do, in order. */
  slots: Slot[];
  done: Slot[];
}

export interface Schedule {
  /**
   * When a step such as `3.2` is worked on. An endless routine lists a year. Empty for a step that
   * is finished, archived, or only led to an event that is over.
   */
  slotsOf: (ref: string) => Slot[];
  routineOf: (ref: string) => Routine | undefined;
  /** An open step that only led to an event that is over. */
  isNeedless: (ref: string) => boolean;
  days: (from: Day, to: Day) => AgendaDay[];
  /** The first day from today that has something to do. */
  nextDay: () => AgendaDay | undefined;
  /** At most one for each plan. */
  troubles: Trouble[];
  /** The first step that gets no date because no day that it allows has time left. */
  stranded: { plan: Plan; step: Step } | undefined;
  /** The minutes of a plan's work that do not fit before its date. */
  shortfallOf: (plan: number) => number;
  /** The minutes that a new plan could have in these days, with every other date still met. */
  timeFor: (days: Partial<DayRange> & { to: Day }) => number;
  pace: Pace;
}

/** Puts the open steps of all active plans on one calendar. */
export function schedule(plans: Plan[], circumstances: Circumstances): Schedule {
  const { minute } = circumstances;
  const setting = settingOf(plans, circumstances);
  const { today, pace, freeOn, isAway } = setting;
  const arrangement = arrange(plans, minute, setting);
  const { workload, attempt } = arrangement;
  const listing = listingOf(plans, arrangement, minute);
  const troubles = troublesOf(workload, attempt, minute).flatMap(listing.current);
  const rhythms = new Map(
    [...workload.rhythms].map(([{ plan, step }, rhythm]) => [refOf(plan, step), rhythm]),
  );

  const isStranded = ({ task, waiting, ready, end }: Job): boolean =>
    end === NEVER &&
    waiting === 0 &&
    task.fixed === NEVER &&
    Math.max(ready, task.earliest) < setting.horizon;

  const days = (from: Day, to: Day): AgendaDay[] => {
    const first = toDayNumber(from);
    const done = doneOn(plans, pace, { from, to });
    return Array.from({ length: toDayNumber(to) - first + 1 }, (_, at): AgendaDay => {
      const day = first + at;
      const slots = day < today ? [] : listing.slotsOn(day);
      const date = fromDayNumber(day);
      return { date, freeMinutes: freeOn(day), isAway: isAway(day), slots, done: done(date) };
    });
  };
  return {
    slotsOf: listing.slotsOf,
    routineOf(ref) {
      const rhythm = rhythms.get(ref);
      return rhythm && routineOf(rhythm, attempt.begins(rhythm.task));
    },
    isNeedless(ref) {
      const [id, step] = ref.split(".").map(Number);
      const plan = plans.find((each) => each.id === id);
      return needlessSteps(plan?.steps ?? [], today).has(step!);
    },
    days,
    nextDay() {
      const date = listing.firstDate();
      return date === undefined ? undefined : days(date, date)[0];
    },
    troubles,
    stranded: attempt.jobs.find(isStranded)?.task,
    shortfallOf: (id) => troubles.find(({ plan }) => plan.id === id)?.minutes ?? 0,
    timeFor: ({ from, to }) =>
      spareTime(workload, Math.max(numberOf(from, today), today), toDayNumber(to)),
    pace,
  };
}

/** Looks up what was done on each day of a range. */
export function doneOn(plans: Plan[], pace: Pace, { from, to }: DayRange): (day: Day) => Slot[] {
  const slots = plans
    .flatMap((plan) => entriesOf(plan, pace, from, to))
    .filter(({ isSkipped }) => !isSkipped)
    .map(({ plan, step, date, minutes }) => {
      const isPart = !step.repeat && date !== step.finishedOn;
      return { plan, step, date, minutes, at: step.at, isPart };
    });
  return groupedBy(slots, ({ date }) => date);
}

/** How far the work for an event takes its day beyond the free time. */
export function overtimeOf({ slots, done, freeMinutes: free }: AgendaDay): number {
  // Steps with places in the free hours fit them, whatever else the day holds.
  if (slots.every(({ at, step }) => at || step.on || step.repeat)) return 0;
  return Math.max(totalOf([...slots, ...done]) - free, 0);
}

function settingOf(plans: Plan[], circumstances: Circumstances): Setting & FreeDays {
  const { calendar, week, timeZone } = circumstances;
  const today = toDayNumber(circumstances.today);
  const usual = week.map(freeMinutes);
  const windowsOn = remembered((day) => calendar.windows(fromDayNumber(day)));
  const dayAt = remembered((timestamp) => toDayNumber(dayOf(new Date(timestamp * 1000), timeZone)));
  return {
    today,
    horizon: today + HORIZON_DAYS,
    pace: paceOf(plans),
    madeOn: ({ timestamp }) => Math.min(dayAt(timestamp), today),
    usual,
    usualOn: (day) => usual[weekdayOfNumber(day)]!,
    windowsOn,
    freeOn: (day) => freeMinutes(windowsOn(day)),
    isAway: remembered((day) => calendar.isAway(fromDayNumber(day))),
  };
}

function routineOf({ task, first, weekdays, fallsOn }: Rhythm, begins: number): Routine {
  const { every } = task.step.repeat!;
  return {
    every,
    weekdays: every === "month" ? [] : WEEKDAY_KEYS.filter((_, at) => weekdays & (1 << at)),
    first: fromDayNumber(first),
    last: task.due === NEVER ? undefined : fromDayNumber(task.due),
    fallsOn: (day) => toDayNumber(day) >= begins && fallsOn(toDayNumber(day)),
  };
}
