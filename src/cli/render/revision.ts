import type { Revision } from "../../app/planning.ts";
import { refOf, type Step } from "../../plan/plan.ts";
import { changedFields, type Difference } from "../../plan/revision.ts";
import { counted } from "../../text.ts";
import { shortDay } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import { cells, hanging, padEnd, padStart, type Screen, stack, widest } from "./layout.ts";
import { renderFooter, renderHeading, renderUsed } from "./plan.ts";

export function renderRevision(screen: Screen, revision: Revision): string[] {
  const { color } = screen;
  const { plan, agenda, differences } = revision;
  const steps = differences.flatMap((each) => ("step" in each ? [each.step] : []));
  const refWidth = widest(steps.map((step) => refOf(plan, step)));
  const timeWidth = widest(steps.map(({ minutes }) => duration(minutes)));
  const day = (date: string | undefined): string => (date ? shortDay(date, agenda.today) : "none");
  const refs = ({ after }: Step): string =>
    after.map((id) => refOf(plan, { id })).join(", ") || "nothing";
  const looks = {
    added: ["+", color.green],
    removed: ["-", color.red],
    changed: ["~", color.yellow],
  } as const;

  const describe = (step: Step, was: Step): string[] =>
    changedFields(step, was).map(
      (field) =>
        ({
          title: `was "${was.title}"`,
          minutes: `${duration(was.minutes)} → ${duration(step.minutes)}`,
          after: `now after ${refs(step)}`,
          waitDays: `wait ${was.waitDays ?? 0} → ${counted(step.waitDays ?? 0, "day")}`,
          on: `fixed date ${day(was.on)} → ${day(step.on)}`,
          phase: `moved to "${step.phase}"`,
          detail: `now: ${step.detail ?? "no detail"}`,
        })[field],
    );

  const lines = (difference: Difference): string[] => {
    if (difference.kind === "reordered") return ["  The open steps are in a new order."];
    if (difference.kind === "deadline") {
      return [color.yellow(`  Deadline: ${day(difference.was)} → ${day(difference.date)}`)];
    }
    const { kind, step } = difference;
    const [sign, paint] = looks[kind];
    const label = cells(
      [`  ${sign} ${padEnd(refOf(plan, step), refWidth)}`, paint],
      [padStart(duration(step.minutes), timeWidth), color.dim],
    );
    const notes =
      kind === "changed"
        ? describe(step, difference.was)
        : step.on
          ? [`fixed on ${day(step.on)}`]
          : [];
    return [
      ...hanging(screen, label, step.title, paint),
      ...(notes.length > 0
        ? hanging(screen, " ".repeat(label.width), notes.join("; "), color.dim)
        : []),
    ];
  };
  return stack(
    [...renderHeading(screen, revision), ...renderUsed(screen, revision)],
    differences.flatMap(lines),
    renderFooter(screen, revision),
  );
}
