// The shapes that programs get: from --json, the library and the tools. They only ever gain keys.
import { criticalPathMinutes } from "../plan/graph.ts";
import { type Plan, refOf, type Step, totalMinutes } from "../plan/plan.ts";
import { overtimeOf, type Slot, type Trouble } from "../schedule/schedule.ts";
import type { Day } from "../time/day.ts";
import type { Agenda, Scheduled, Weeks } from "./agenda.ts";

/** A plan as programs get it. */
export interface PlanView extends Plan {
  /** `date` is the first day that an open step is planned for. */
  steps?: (Step & { date?: Day })[];
  totalMinutes: number;
  /** The longest chain of minutes and waits. */
  criticalPathMinutes: number;
}

export function planView({ plan, agenda }: Scheduled): PlanView {
  const { steps = [] } = plan;
  return {
    ...plan,
    steps: plan.steps?.map((step) => ({
      ...step,
      date: agenda.slotsOf(refOf(plan, step))[0]?.date,
    })),
    totalMinutes: totalMinutes(steps),
    criticalPathMinutes: criticalPathMinutes(steps),
  };
}

/** A step on a day. `minutes` is that day's share, at the user's pace. */
interface SlotView {
  ref: string;
  title: string;
  minutes: number;
  goal: string;
  /** Its time of day, as `19:00`, where that is known. */
  at?: string;
}

/** A plan that needs attention: by how many days, and how many minutes of work do not fit. */
interface TroubleView {
  plan: number;
  goal: string;
  /** `idle` is no longer reported. */
  kind: Trouble["kind"] | "idle";
  days: number;
  minutes: number;
  date?: Day;
  ref?: string;
  title?: string;
}

/** One day's work. */
export interface TodayView {
  date: Day;
  steps: SlotView[];
  behind: TroubleView[];
  /** On a day with no work, the next step. */
  next?: SlotView & { date: Day };
  /** How far the work for an event takes today beyond its free time. */
  overMinutes?: number;
  /** Real time over estimated time, once the user is known to differ from the estimates. */
  pace?: number;
}

/** Some days of all plans. */
export interface WeekView {
  days: {
    date: Day;
    /** What the week, days away and calendars leave, before any step. */
    freeMinutes: number;
    /** What is still to do. On a past day, what was done. */
    steps: (SlotView & { done?: true })[];
    /** What has been done so far today. */
    done?: SlotView[];
    away?: true;
  }[];
  behind: TroubleView[];
}

export function todayView(agenda: Agenda): TodayView {
  const { today, troubles, pace } = agenda;
  const day = agenda.days(today, today)[0]!;
  const next = day.slots.length === 0 ? agenda.nextDay()?.slots[0] : undefined;
  const overMinutes = overtimeOf(day);
  return {
    date: today,
    steps: day.slots.map(slotView),
    behind: troubles.map(troubleView),
    ...(next && { next: { ...slotView(next), date: next.date } }),
    ...(overMinutes > 0 && { overMinutes }),
    ...(pace.overall !== 1 && { pace: Number(pace.overall.toFixed(2)) }),
  };
}

export function weekView({ agenda: { today, troubles }, days }: Weeks): WeekView {
  return {
    days: days.map(({ date, freeMinutes, slots, done, isAway }) => ({
      date,
      freeMinutes,
      steps:
        date < today
          ? done.map((slot) => ({ ...slotView(slot), done: true as const }))
          : slots.map(slotView),
      ...(date >= today && done.length > 0 && { done: done.map(slotView) }),
      ...(isAway && { away: true as const }),
    })),
    behind: troubles.map(troubleView),
  };
}

function slotView({ plan, step, minutes, at }: Slot): SlotView {
  return { ref: refOf(plan, step), title: step.title, minutes, goal: plan.goal, ...(at && { at }) };
}

function troubleView(trouble: Trouble): TroubleView {
  const { plan, kind, days, minutes, date } = trouble;
  const step = "step" in trouble && { ref: refOf(plan, trouble.step), title: trouble.step.title };
  return { plan: plan.id, goal: plan.goal, kind, days, minutes, date, ...step };
}
