import type { Agenda } from "../../app/agenda.ts";
import { isActive, type Plan, refOf, type Step } from "../../plan/plan.ts";
import type { Trouble } from "../../schedule/schedule.ts";
import { counted, oneLine } from "../../text.ts";
import { addDays, type Day, shortDay } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import { hanging, type Screen, truncate, withAdvice } from "./layout.ts";

/** A pace nearer to the estimates than this is not worth a line. */
const NOTABLE_PACE = 1.2;
const FAR_DAYS = 366;

export const archivedNotice = (id: number): string =>
  `An archived plan's open steps have no dates. To bring it back: task-helper archive ${id} --undo`;

/** What follows the days: the dates at risk, and what all the others rest on. */
export function renderNotes(screen: Screen, agenda: Agenda): string[] {
  return [
    ...agenda.troubles.flatMap((trouble) => renderTrouble(screen, trouble, agenda.today)),
    ...renderStranded(screen, agenda),
    ...(agenda.plans.some(isActive) ? renderAssumptions(screen, agenda) : []),
  ];
}

/** The dates that more free time would save. */
export function renderShortages(screen: Screen, agenda: Agenda | undefined): string[] {
  if (!agenda) return [];
  const short = agenda.troubles.filter(({ minutes, date }) => minutes > 0 && date >= agenda.today);
  return [
    ...short.flatMap((trouble) => renderTrouble(screen, trouble, agenda.today)),
    ...renderStranded(screen, agenda),
  ];
}

export function renderStranded(screen: Screen, { stranded }: Agenda): string[] {
  if (!stranded) return [];
  const { plan, step } = stranded;
  const problem = `${named(plan, step)} has no date: the days it can be done on have no time left.`;
  const advice = `Try: task-helper edit ${refOf(plan, step)} --on DATE`;
  return withAdvice(screen, "! ", problem, advice, screen.color.yellow);
}

export function renderAssumptions(screen: Screen, agenda: Agenda): string[] {
  const { overall } = agenda.pace;
  const isNotable = Math.max(overall, 1 / overall) >= NOTABLE_PACE;
  const pace = `You take about ${Number(overall.toFixed(1))} times the estimate. Dates allow for it.`;
  return [
    ...(isNotable ? hanging(screen, "", pace, screen.color.dim) : []),
    ...renderAssumedWeek(screen, agenda),
  ];
}

export function renderAssumedWeek(
  screen: Screen,
  { isWeekAssumed }: Pick<Agenda, "isWeekAssumed">,
): string[] {
  const advice = "Set yours: task-helper free mon-fri=1h sat,sun=3h";
  return isWeekAssumed
    ? withAdvice(screen, "", "Dates assume 2h a day.", advice, screen.color.dim)
    : [];
}

/** What is wrong, by how much, and the command that helps. */
export function renderTrouble(screen: Screen, trouble: Trouble, today: Day): string[] {
  const [problem, command] = describe(trouble, today);
  return withAdvice(screen, "! ", problem, `Try: ${command}`, screen.color.yellow);
}

const named = (plan: Plan, step: Step): string =>
  `${refOf(plan, step)} (${truncate(oneLine(step.title), 48)})`;

function describe(trouble: Trouble, today: Day): [problem: string, command: string] {
  const { plan, minutes } = trouble;
  const name = `Plan ${plan.id} (${truncate(oneLine(plan.goal), 24)})`;
  const isFar = trouble.days > FAR_DAYS;
  const days = isFar ? "over a year" : counted(trouble.days, "day");
  const date = shortDay(trouble.date, today);
  const fit = `task-helper revise ${plan.id} "fit the time left"`;
  const short = minutes > 0 ? `${duration(minutes)} short` : "waits or start dates hold it back";
  if (trouble.kind === "deadline") {
    const later = `task-helper edit ${plan.id} --by ${isFar ? "DATE" : addDays(trouble.date, trouble.days)}`;
    return trouble.date < today
      ? [`${name} is behind: it was due on ${date}, with ${duration(minutes)} still to do.`, later]
      : [`${name} is ${days} behind its deadline, ${date}: ${short}.`, minutes > 0 ? fit : later];
  }
  const [ref, step] = [refOf(plan, trouble.step), named(plan, trouble.step)];
  const move = `move ${ref} DATE`;
  switch (trouble.kind) {
    case "fixed-date":
      return [
        `${name} is ${days} behind for ${step} on ${date}: ${short}.`,
        minutes > 0 ? fit : `task-helper ${move}`,
      ];
    case "missed": {
      const others = trouble.others.map((other) => named(plan, other)).join(", ");
      return [
        `${step} was fixed for ${date}, ${days} ago.${others && ` Also missed: ${others}.`}`,
        `task-helper done ${ref}, skip ${ref} or ${move}`,
      ];
    }
    case "clash":
      return [
        `${step} overlaps ${named(trouble.other.plan, trouble.other.step)} on ${date}.`,
        `task-helper ${move}`,
      ];
  }
}
