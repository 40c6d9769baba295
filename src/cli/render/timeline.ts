import type { Scheduled } from "../../app/agenda.ts";
import { isActive, isOpen, refOf } from "../../plan/plan.ts";
import { oneLine } from "../../text.ts";
import {
  addDays,
  type Day,
  daysBetween,
  shortDay,
  toDayNumber,
  weekdayOfNumber,
} from "../../time/day.ts";
import { hanging, padEnd, type Screen, stack, truncate, widest } from "./layout.ts";
import { MARKS, renderFooter, renderHeading, renderPlan } from "./plan.ts";

/** Columns to a week, from the roomiest that fits. */
const SCALES = [14, 7, 6, 5, 4, 3, 2, 1];
/** How much of a routine with no end is drawn. */
const ENDLESS_DAYS = 21;
const SESSION = "●";

/** The open steps as bars across the weeks from this one to the last step or the deadline. */
export function renderTimeline(screen: Screen, scheduled: Scheduled): string[] {
  const { plan, agenda } = scheduled;
  if (!isActive(plan)) return renderPlan(screen, scheduled);
  const { color } = screen;
  const width = screen.width === Infinity ? 80 : screen.width;
  const open = plan.steps!.filter(isOpen);
  const refWidth = widest(open.map((step) => refOf(plan, step)));
  const rows = open.map((step) => ({
    step,
    label: `${refOf(plan, step).padEnd(refWidth)} ${oneLine(step.title)}`,
    days: agenda.slotsOf(refOf(plan, step)).map(({ date }) => date),
  }));
  const longest = widest(rows.map(({ label }) => label));
  const room = width - Math.min(longest, Math.floor(width * 0.4)) - 2;

  const monday = addDays(agenda.today, -weekdayOfNumber(toDayNumber(agenda.today)));
  const ends = rows.map(({ step, days }) =>
    step.repeat && !agenda.routineOf(refOf(plan, step))?.last
      ? addDays(days[0] ?? monday, ENDLESS_DAYS)
      : (days.at(-1) ?? ""),
  );
  ends.push(agenda.today, plan.deadline ?? "");
  const weeks = Math.floor(daysBetween(monday, ends.toSorted().at(-1)!) / 7) + 1;
  const scale = SCALES.find((each) => weeks * each <= room) ?? 1 / Math.ceil(weeks / room);
  const columnOf = (day: Day): number =>
    Math.max(Math.floor((daysBetween(monday, day) * scale) / 7), 0);
  const columns = Math.ceil(weeks * scale);

  const stride = Math.ceil("14 Jan ".length / scale);
  let header = "";
  const grid = Array.from({ length: columns }, () => " ");
  for (let week = 0; week < weeks; week++) {
    const start = addDays(monday, week * 7);
    const [column, name] = [columnOf(start), shortDay(start, start).slice(4)];
    const isLabelled = week % stride === 0 && column + name.length <= room;
    if (isLabelled) header = header.padEnd(column) + name;
    if (isLabelled || scale >= 3) grid[column] = color.dim("·");
  }
  const hasDeadline = plan.deadline !== undefined && plan.deadline >= monday;
  if (hasDeadline) grid[columnOf(plan.deadline!)] = color.red("│");

  // The titles get whatever room the chart has left over.
  const labelWidth = Math.min(longest, width - Math.max(columns, header.length) - 2);
  const bars = rows.map(({ step, label, days }) => {
    const line = [...grid];
    for (const day of days) {
      const column = columnOf(day);
      if (column >= columns) break;
      if (step.repeat) line[column] = color.cyan(SESSION);
      else if (step.on) line[column] = color.yellow(MARKS.fixed);
      else line.fill(color.cyan("█"), column, column + Math.ceil(scale / 7));
    }
    return `${padEnd(truncate(label, labelWidth), labelWidth)}  ${line.join("")}`.trimEnd();
  });
  const legend = [
    open.some(({ on, repeat }) => !on && !repeat) && "█ work",
    open.some(({ repeat }) => repeat) && `${SESSION} routine`,
    rows.some(({ step }) => step.on) && `${MARKS.fixed} fixed date`,
    hasDeadline && "│ deadline",
  ];
  return stack(
    renderHeading(screen, scheduled),
    [" ".repeat(labelWidth + 2) + color.dim(header), ...bars],
    [
      ...hanging(screen, "", legend.filter(Boolean).join(", "), color.dim),
      ...renderFooter(screen, scheduled),
    ],
  );
}
