import ical, { ICalEventTransparency } from "ical-generator";
import { type Plan, refOf } from "../../plan/plan.ts";
import { oneLine } from "../../text.ts";
import { addDays } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import type { Schedule } from "../schedule.ts";

const SEQUENCE_EPOCH = Date.UTC(2026, 0) / 1000;

interface Identity {
  /** A value that no other plan anywhere has, and that this one always will. */
  keyOf: (plan: Plan) => string;
  timestamp: number;
}

/** An all-day event for each day that an open step is worked on. */
export function toCalendar(
  plans: Plan[],
  { slotsOf }: Schedule,
  { keyOf, timestamp }: Identity,
): string {
  const calendar = ical({ prodId: { company: "task-helper", product: "task-helper" } });
  for (const plan of plans) {
    const key = keyOf(plan);
    // Dates also move with no edit, as days pass or other plans change, so the clock is a part of it.
    const sequence = Math.max(timestamp - SEQUENCE_EPOCH, 0) + (plan.changes ?? 0);
    for (const step of plan.steps ?? []) {
      for (const [at, { date, minutes }] of slotsOf(refOf(plan, step)).entries()) {
        const about = `${duration(minutes)} for: ${oneLine(plan.goal)}`;
        const tick = `When finished: task-helper done ${refOf(plan, step)}`;
        calendar.createEvent({
          id: `${key}-${step.id}${at > 0 ? `-${at + 1}` : ""}@task-helper`,
          sequence,
          stamp: new Date(timestamp * 1000),
          allDay: true,
          // Midnight UTC, written in UTC, is the same date in every zone.
          start: new Date(date),
          end: new Date(addDays(date, 1)),
          summary: oneLine(step.title),
          description: [oneLine(step.detail ?? ""), about, tick].filter(Boolean).join("\n"),
          transparency: ICalEventTransparency.TRANSPARENT,
        });
      }
    }
  }
  return `${calendar.toString()}\r\n`;
}
