import { type Plan, refOf, type Step } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import { type Schedule, schedule, type Slot } from "../schedule/schedule.ts";
import type { Day } from "../time/day.ts";
import { freeMinutes, type Week } from "../time/week.ts";
import { readCalendar } from "./availability.ts";
import type { Memory } from "./recall.ts";
import type { Workspace } from "./workspace.ts";

/** The schedule of a user's plans, and what it was made from. */
export interface Agenda extends Schedule {
  today: Day;
  week: Week;
  /** The user has not set their free time. */
  isWeekAssumed: boolean;
  plans: Plan[];
  slotsOf: (step: Step | string) => Slot[];
  routineOf: (ref: string) => { fallsOn: (day: Day) => boolean } | undefined;
  /** The same calendar and clock, with other plans. */
  reschedule: (plans: Plan[]) => Agenda;
}

/** A plan with the schedule that it is part of. */
export interface Scheduled {
  plan: Plan;
  agenda: Agenda;
  /** The memories that went into it, when it has just been made or revised. */
  used?: Memory[];
}

export async function agendaOf(
  workspace: Workspace,
  plans: Plan[],
  options: RunOptions,
): Promise<Agenda> {
  const today = workspace.today();
  const free = await readCalendar(workspace, options);
  const week = free.week.map(freeMinutes);
  const reschedule = (some: Plan[]): Agenda => {
    const scheduled = schedule(some, week, today, workspace.timeZone);
    const find = (ref: string): Step[] =>
      some.flatMap((plan) => plan.steps?.filter((step) => refOf(plan, step) === ref) ?? []);
    return {
      ...scheduled,
      today,
      week,
      isWeekAssumed: free.isAssumed,
      plans: some,
      reschedule,
      slotsOf: (step) =>
        (typeof step === "string" ? find(step) : [step]).flatMap(scheduled.slotsOf),
      // This schedule places a routine once, like any step.
      routineOf: () => undefined,
    };
  };
  return reschedule(plans);
}
