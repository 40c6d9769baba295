import type { Agenda } from "../../app/agenda.ts";
import { refOf } from "../../plan/plan.ts";
import type { Slot } from "../../schedule/schedule.ts";
import { oneLine } from "../../text.ts";
import { longDay, shortDay } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import {
  cells,
  hanging,
  padEnd,
  padStart,
  type Screen,
  stack,
  truncate,
  widest,
  withAdvice,
} from "./layout.ts";
import { MARKS } from "./plan.ts";
import { renderAssumedWeek, renderTrouble } from "./trouble.ts";

export function renderToday(screen: Screen, agenda: Agenda): string[] {
  const { color } = screen;
  const { today, nextDay, troubles, spentToday } = agenda;
  const [first] = nextDay;
  const slots = first?.date === today ? nextDay : [];
  const toDo = slots.reduce((sum, { minutes }) => sum + minutes, 0);
  const figures = [
    toDo > 0 && `${duration(toDo)} to do`,
    spentToday > 0 && `${duration(spentToday)} done`,
  ];
  const heading = [color.bold(longDay(today)), color.dim(figures.filter(Boolean).join(" · "))];
  return stack(
    [figures.some(Boolean) ? heading.join("  ") : heading[0]!],
    ...(slots.length > 0 ? renderSlots(screen, slots) : [renderFreeDay(screen, agenda)]),
    [
      ...troubles.flatMap((trouble) => renderTrouble(screen, trouble, today)),
      ...(first ? renderAssumedWeek(screen, agenda) : []),
    ],
  );
}

function renderFreeDay(
  screen: Screen,
  { today, nextDay: [next], troubles, spentToday }: Agenda,
): string[] {
  if (!next) {
    const invitation = 'No open steps. Make a plan: task-helper "your goal"';
    return [troubles.length > 0 ? "Nothing is planned." : invitation];
  }
  const verdict = spentToday > 0 ? "That is all for today." : "Nothing to do today.";
  return [
    `${verdict} Next, on ${shortDay(next.date, today)}:`,
    "",
    ...renderSlots(screen, [next]).flat(),
  ];
}

/** A block for each plan, the most urgent first. */
function renderSlots(screen: Screen, slots: Slot[]): string[][] {
  const { color, width } = screen;
  const refWidth = widest(slots.map(({ plan, step }) => refOf(plan, step)));
  const timeWidth = widest(slots.map(({ minutes }) => duration(minutes)));
  const row = ({ plan, step, minutes }: Slot): string[] => {
    const label = cells(
      [
        `  ${step.on ? MARKS.fixed : MARKS.open} ${padEnd(refOf(plan, step), refWidth)}`,
        color.cyan,
      ],
      [padStart(duration(minutes), timeWidth), color.dim],
    );
    const indent = " ".repeat(label.width);
    const part = `Part of ${duration(step.minutes)}. Afterwards:`;
    const command = `task-helper done ${refOf(plan, step)} --part ${duration(minutes)}`;
    return [
      ...hanging(screen, label, step.title),
      ...(step.detail ? hanging(screen, indent, step.detail, color.dim) : []),
      ...(minutes < step.minutes ? withAdvice(screen, indent, part, command, color.dim) : []),
    ];
  };
  return [...new Set(slots.map(({ plan }) => plan))].map((plan) => [
    color.bold(truncate(oneLine(plan.goal), width)),
    ...slots.filter((slot) => slot.plan === plan).flatMap(row),
  ]);
}
