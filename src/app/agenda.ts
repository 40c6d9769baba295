import type { Plan } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import { type Schedule, schedule } from "../schedule/schedule.ts";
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
  const scheduled = schedule(plans, week, today, workspace.timeZone);
  return { ...scheduled, today, week, isWeekAssumed: free.isAssumed, plans };
}
