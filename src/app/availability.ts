import { readFreeTime } from "../history/availability.ts";
import type { RunOptions } from "../progress.ts";
import { type Calendar, calendarOf } from "../schedule/calendar.ts";
import type { DayRange } from "../time/day.ts";
import { ASSUMED_WEEK, type UsualWeek } from "../time/week.ts";
import type { Workspace } from "./workspace.ts";

/** A user's free time, and what it was made from. */
export interface FreeTime {
  calendar: Calendar;
  week: UsualWeek;
  /** The user has not set their week. */
  isAssumed: boolean;
  away: DayRange[];
}

export async function readCalendar(workspace: Workspace, _options: RunOptions): Promise<FreeTime> {
  const chosen = readFreeTime(workspace.stores.freeTime);
  const week = chosen ?? ASSUMED_WEEK;
  return { calendar: calendarOf({ week }), week, isAssumed: !chosen, away: [] };
}
