// The shapes that programs get: from --json, the library and the tools. They only ever gain keys.
import { criticalPathMinutes } from "../plan/graph.ts";
import { type Plan, refOf, type Step, totalMinutes } from "../plan/plan.ts";
import type { Slot, Trouble } from "../schedule/schedule.ts";
import type { Day } from "../time/day.ts";
import type { Agenda, Scheduled } from "./agenda.ts";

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
    steps: plan.steps?.map((step) => ({ ...step, date: agenda.slotsOf(step)[0]?.date })),
    totalMinutes: totalMinutes(steps),
    criticalPathMinutes: criticalPathMinutes(steps),
  };
}

/** One day's work. */
export interface TodayView {
  date: Day;
  /** `minutes` is today's share of a step that takes several days. */
  steps: { ref: string; title: string; minutes: number; goal: string }[];
  /** The plans that need attention, and by how many days. */
  behind: {
    plan: number;
    goal: string;
    kind: Trouble["kind"];
    days: number;
    date?: Day;
    ref?: string;
  }[];
  /** On a day with no work, the next step. */
  next?: TodayView["steps"][number] & { date: Day };
}

export function todayView({ today, nextDay, troubles }: Agenda): TodayView {
  const describe = ({ plan, step, minutes }: Slot): TodayView["steps"][number] => ({
    ref: refOf(plan, step),
    title: step.title,
    minutes,
    goal: plan.goal,
  });
  const [first] = nextDay;
  return {
    date: today,
    steps: first?.date === today ? nextDay.map(describe) : [],
    behind: troubles.map(({ plan, kind, days, ...rest }) => ({
      plan: plan.id,
      goal: plan.goal,
      kind,
      days,
      ...("date" in rest && { date: rest.date }),
      ...("step" in rest && { ref: refOf(plan, rest.step) }),
    })),
    ...(first && first.date !== today && { next: { ...describe(first), date: first.date } }),
  };
}
