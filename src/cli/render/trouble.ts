import type { Agenda } from "../../app/agenda.ts";
import { refOf } from "../../plan/plan.ts";
import type { Trouble } from "../../schedule/schedule.ts";
import { counted, oneLine } from "../../text.ts";
import { type Day, shortDay } from "../../time/day.ts";
import { type Screen, truncate, withAdvice } from "./layout.ts";

export const archivedNotice = (id: number): string =>
  `An archived plan's open steps have no dates. To bring it back: task-helper archive ${id} --undo`;

/** What is wrong, by how much, and the command that helps. */
export function renderTrouble(screen: Screen, trouble: Trouble, today: Day): string[] {
  const [problem, command] = describe(trouble, today);
  return withAdvice(screen, "! ", problem, `Try: ${command}`, screen.color.yellow);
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

function describe(trouble: Trouble, today: Day): [problem: string, command: string] {
  const { plan } = trouble;
  const name = `Plan ${plan.id} (${truncate(oneLine(plan.goal), 24)})`;
  const days = counted(trouble.days, "day");
  const revise = (note: string): string => `task-helper revise ${plan.id} "${note}"`;
  if (trouble.kind === "idle") {
    return [`${name} is behind: nothing finished for ${days}.`, revise("what happened")];
  }
  const date = shortDay(trouble.date, today);
  if (trouble.kind === "deadline") {
    return [
      `${name} is ${days} behind its deadline, ${date}.`,
      trouble.date < today
        ? `task-helper revise ${plan.id} --by DATE`
        : revise("fit the time left"),
    ];
  }
  const ref = refOf(plan, trouble.step);
  if (trouble.kind === "missed") {
    const late =
      trouble.daysPastDeadline > 0
        ? `, and the plan is ${counted(trouble.daysPastDeadline, "day")} behind its deadline`
        : "";
    return [
      `${name}: ${ref} was fixed for ${date}, ${days} ago${late}.`,
      `task-helper done ${ref}, or edit ${ref} --on DATE`,
    ];
  }
  return trouble.kind === "clash"
    ? [
        `${name}: ${ref} and another plan's fixed step overfill ${date}.`,
        `task-helper edit ${ref} --on DATE`,
      ]
    : [
        `${name} is ${days} behind: ${ref} is fixed on ${date}, before the steps it needs.`,
        revise("fit the time left"),
      ];
}
