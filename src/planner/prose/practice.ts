// Practice over weeks. Code divides the time into stages, and the model says what each one holds.
import { repeatIn } from "../../plan/import.ts";
import { minutesIn, type OutlineStep } from "../../plan/outline.ts";
import { DEFAULT_MINUTES, type Repeat } from "../../plan/plan.ts";
import { addDays, type Day, daysBetween } from "../../time/day.ts";
import { normalized } from "../../time/duration.ts";
import type { Brief } from "../brief.ts";
import { timed, type Unlinked } from "./timing.ts";

const STAGES = 3;
const USUAL_WEEKS = 9;
const USUAL_REPEAT: Repeat = { every: "week", times: 3 };
const SESSION = { shortest: 5, longest: 120 };

/** `Weeks 4-6`, `Week 2`, or a range in another language, such as `Semaines 4-6`. */
const WEEKS = /\(?(?:\bweeks? (\d+)(?: ?[-–] ?(\d+))?|^\p{L}+ (\d+) ?[-–] ?(\d+))\)?:? ?/iu;

const firstDayOf = ({ start, today }: Brief): Day => (start && start > today ? start : today);

/** The weeks that there are to practise in. Under one, there is no time for a routine. */
export function weeksOf(brief: Brief): number {
  const { deadline } = brief;
  return deadline ? Math.floor(daysBetween(firstDayOf(brief), deadline) / 7) : USUAL_WEEKS;
}

/** Such as `Weeks 1-3`, `Weeks 4-6` and `Weeks 7-9`. */
export function stageNames(weeks: number): string[] {
  const count = Math.min(STAGES, weeks);
  return Array.from({ length: count }, (_, at) => {
    const [first, last] = [at, at + 1].map((edge) => Math.round((edge * weeks) / count));
    return first! + 1 === last ? `Week ${last}` : `Weeks ${first! + 1}-${last}`;
  });
}

/** Steps that name their weeks become routines, each taking over where the last one ends. */
export function withRoutines(items: OutlineStep[], brief: Brief): Unlinked[] {
  const start = firstDayOf(brief);
  const weeks = weeksOf(brief);
  const firstWeeks = items.map(({ title }) => {
    const [, week, , other] = WEEKS.exec(title) ?? [];
    return Number(week ?? other);
  });
  const begins = [...new Set(firstWeeks.filter((week) => week >= 1 && week <= weeks))].toSorted(
    (a, b) => a - b,
  );
  // A goal such as "stretch every day" says how often, and has no end.
  const habit = repeatIn(normalized(brief.goal));
  const isEndless = habit !== undefined && !brief.deadline;
  const end = addDays(brief.deadline ?? addDays(start, weeks * 7), -1);

  const steps = timed(items).map((step, at): Unlinked => {
    const week = firstWeeks[at]!;
    if (!begins.includes(week)) return step;
    const next = begins.find((later) => later > week);
    const until = next ? addDays(start, (next - 1) * 7 - 1) : end;
    const { title, detail = "", timing = "" } = items[at]!;
    const words = normalized(`${detail} ${timing}`);
    const minutes = minutesIn(words) ?? DEFAULT_MINUTES;
    return {
      title: title.replace(WEEKS, "").trim() || `${brief.goal}: ${title.toLowerCase()}`,
      detail,
      minutes: Math.min(Math.max(minutes, SESSION.shortest), SESSION.longest),
      from: addDays(start, (week - 1) * 7),
      repeat: {
        ...(habit ?? repeatIn(words) ?? USUAL_REPEAT),
        ...((next || !isEndless) && { until }),
      },
    };
  });
  const endless = steps.findLastIndex(({ repeat }) => repeat && !repeat.until);
  return endless < 0 ? steps : steps.slice(0, endless + 1);
}
