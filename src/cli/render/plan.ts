import type { Agenda, Scheduled } from "../../app/agenda.ts";
import {
  byPhase,
  isActive,
  isOpen,
  type Plan,
  refOf,
  type Step,
  totalMinutes,
} from "../../plan/plan.ts";
import { counted, oneLine, plainText } from "../../text.ts";
import { shortDay } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import {
  cells,
  hanging,
  padEnd,
  padStart,
  type Screen,
  stack,
  widest,
  widthOf,
  wrap,
} from "./layout.ts";
import { describeUsed } from "./memory.ts";
import { renderAssumedWeek, renderTrouble } from "./trouble.ts";

export const MARKS = { open: "○", fixed: "◆", done: "✓", skipped: "–" };

export function renderPlan(screen: Screen, scheduled: Scheduled): string[] {
  const { plan } = scheduled;
  const { color } = screen;
  if (!plan.steps?.length) {
    const hint = `This plan is only text. To get steps and dates: task-helper revise ${plan.id}`;
    return stack(
      renderHeading(screen, scheduled),
      renderText(screen, plan),
      hanging(screen, "", hint, color.dim),
    );
  }
  const note = (label: string, items: string[] = []): string[] =>
    items.flatMap((item, at) => {
      const text = at === 0 ? label : " ".repeat(label.length);
      return hanging(screen, { text: color.dim(text), width: label.length }, item);
    });
  const row = stepRows(screen, scheduled, plan.steps);
  return stack(
    [
      ...renderHeading(screen, scheduled),
      ...(plan.summary ? hanging(screen, "", plan.summary) : []),
      ...renderUsed(screen, scheduled),
      ...note("Assumed: ", plan.assumptions),
    ],
    ...byPhase(plan.steps).map(({ name, steps }) => [
      ...(name ? hanging(screen, "", name, color.bold) : []),
      ...steps.flatMap(row),
    ]),
    note("Risks: ", plan.risks),
    renderFooter(screen, scheduled),
  );
}

/** The goal on the left and the figures on the right, or below when there is no room. */
export function renderHeading(screen: Screen, { plan, agenda }: Scheduled): string[] {
  const { color, width } = screen;
  const { steps = [], deadline } = plan;
  const facts = [
    plan.archived && "archived",
    deadline && `due ${shortDay(deadline, agenda.today)}`,
    steps.length > 0 && progressOf(plan),
    steps.length > 0 && timeOf(steps),
  ];
  const figures = facts.filter(Boolean).join(" · ");
  const label = cells([plan.id > 0 ? `Plan ${plan.id}` : "Not saved", color.cyan.bold]);
  const lines = hanging(screen, label, plan.goal, color.bold);
  if (!figures) return lines;
  const room = (width === Infinity ? 80 : width) - label.width - widthOf(oneLine(plan.goal));
  return room >= figures.length + 2
    ? [lines[0] + color.dim(padStart(figures, room))]
    : [...lines, ...hanging(screen, " ".repeat(label.width), figures, color.dim)];
}

export function renderUsed(screen: Screen, { plan, agenda, used }: Scheduled): string[] {
  const memories = used
    ? describeUsed(used)
    : (plan.used ?? []).map((id) => id.replace(/^\d/, "plan $&"));
  const all = used && !agenda.isWeekAssumed ? [...memories, "your free time"] : memories;
  return all.length > 0
    ? hanging(screen, { text: screen.color.dim("Used: "), width: 6 }, all.join(", "))
    : [];
}

export function renderFooter(screen: Screen, { plan, agenda }: Scheduled): string[] {
  const trouble = agenda.troubles.find((each) => each.plan.id === plan.id);
  return [
    ...(trouble ? renderTrouble(screen, trouble, agenda.today) : []),
    ...(isActive(plan) ? renderAssumedWeek(screen, agenda) : []),
  ];
}

/** `12 steps`, then `3/12 done`. */
export function progressOf({ steps = [] }: Plan): string {
  const count = (status: string): number => steps.filter((step) => step.status === status).length;
  const [done, skipped] = [count("done"), count("skipped")];
  if (done + skipped === 0) return counted(steps.length, "step");
  return `${done}/${steps.length} done${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}

function timeOf(steps: Step[]): string {
  const open = steps.filter(isOpen);
  return open.length > 0 && open.length < steps.length
    ? `${duration(totalMinutes(open))} left`
    : duration(totalMinutes(steps));
}

/** Lays out steps of a plan in columns that fit them all. */
export function stepRows(
  screen: Screen,
  { plan, agenda }: Scheduled,
  steps: Step[],
): (step: Step) => string[] {
  const { color } = screen;
  const ref = (step: Step): string => (plan.id > 0 ? refOf(plan, step) : String(step.id));
  const date = (step: Step): string => {
    const day = isOpen(step) ? (agenda.slotsOf(step)[0]?.date ?? step.on) : step.finishedOn;
    return day ? shortDay(day, agenda.today) : "";
  };
  const refWidth = widest(steps.map(ref));
  const dateWidth = widest(steps.map(date));
  const timeWidth = widest(steps.map(({ minutes }) => duration(minutes)));
  return (step) => {
    const open = isOpen(step);
    const mark = open && step.on ? MARKS.fixed : MARKS[step.status];
    const label = cells(
      [`  ${mark} ${padEnd(ref(step), refWidth)}`, open ? color.cyan : color.green],
      [padEnd(date(step), dateWidth), color.dim],
      [padStart(duration(step.minutes), timeWidth), color.dim],
    );
    const aside = open ? asideOf(step, agenda) : "";
    // On a narrow screen a detail cannot afford the full indent.
    const indent = " ".repeat(screen.width < 56 ? 4 : label.width);
    return [
      ...hanging(screen, label, step.title, open ? undefined : color.dim),
      ...(aside ? hanging(screen, indent, aside, color.dim) : []),
    ];
  };
}

function asideOf(step: Step, agenda: Agenda): string {
  const slots = agenda.slotsOf(step);
  const facts = [
    step.on && "fixed date",
    step.waitDays && `after a wait of ${counted(step.waitDays, "day")}`,
    slots.length > 1 &&
      `over ${slots.length} days, to ${shortDay(slots.at(-1)!.date, agenda.today)}`,
  ].filter(Boolean);
  return [step.detail, facts.length > 0 && `(${facts.join("; ")})`].filter(Boolean).join(" ");
}

function renderText({ width }: Screen, { plan }: Plan): string[] {
  const lines = plainText(plan).replaceAll("\t", "  ").trim().split("\n");
  return lines.flatMap((line) => wrap(line, width));
}
