import { dataBlock } from "../model/model.ts";
import { workClock } from "../schedule/tasks.ts";
import { counted } from "../text.ts";
import { type Day, daysBetween, toDayNumber, weekdayOf } from "../time/day.ts";
import { duration } from "../time/duration.ts";
import { formatWeek, type Week } from "../time/week.ts";

/** Everything that a model is told about a goal. */
export interface Brief {
  goal: string;
  today: Day;
  timeZone: string;
  deadline?: Day | undefined;
  /** The user's free time, and how much of it other plans take before the deadline. */
  time: { week: Week; takenMinutes: number };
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
  const { week, takenMinutes } = time;
  const free = `My free time: ${formatWeek(week.map((minutes) => (minutes ? [{ minutes }] : [])))} a day.`;
  const taken =
    takenMinutes > 0
      ? ` Other plans need ${duration(takenMinutes)} of it in all, over the coming days.`
      : "";
  if (!deadline || deadline < today) return free + taken;
  const left = workClock(week, toDayNumber(today)).endOf(toDayNumber(deadline)) - takenMinutes;
  return `${free}${taken} That leaves at most ${duration(Math.max(left, 0))} before the deadline.`;
}
