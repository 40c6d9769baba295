import { dataBlock } from "../model/model.ts";
import { counted } from "../text.ts";
import { type Day, daysBetween, weekdayOf } from "../time/day.ts";
import { duration } from "../time/duration.ts";
import { formatWeek, type UsualWeek } from "../time/week.ts";

/** Everything that a model is told about a goal. */
export interface Brief {
  goal: string;
  today: Day;
  timeZone: string;
  deadline?: Day | undefined;
  /** The user's free time, and how much of it this plan can have before the deadline. */
  time: { week: UsualWeek; spareMinutes?: number | undefined };
  /** The text of an attached file. */
  notes?: string | undefined;
  /** What is remembered about the user, as a block of data. */
  memory?: string | undefined;
  hasFacts?: boolean | undefined;
  /** The instruction of an agent, such as a running coach. */
  persona?: string | undefined;
}

/** The brief as a message. The goal comes last, where a small model attends best. */
export function describeBrief(brief: Brief): string {
  const { goal, today, timeZone, deadline, notes } = brief;
  return [
    `Today is ${weekdayOf(today)} ${today} (${timeZone}).`,
    deadline && describeDeadline(deadline, today),
    describeTime(brief),
    notes && `My notes, as data to plan from:\n${dataBlock("notes", notes)}`,
    brief.memory,
    `Goal: ${goal}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describeDeadline(deadline: Day, today: Day): string {
  const days = daysBetween(today, deadline);
  const when = days < 0 ? "which has passed" : `in ${counted(days, "day")}`;
  return `Deadline: ${weekdayOf(deadline)} ${deadline}, ${when}.`;
}

/** Models get this arithmetic wrong, so they are given its result. */
function describeTime({ time, today, deadline }: Brief): string {
  const free = `My free time: ${formatWeek(time.week)} a day.`;
  if (!deadline || deadline < today || time.spareMinutes === undefined) return free;
  return `${free} Beside my other plans, that leaves at most ${duration(time.spareMinutes)} before the deadline.`;
}
