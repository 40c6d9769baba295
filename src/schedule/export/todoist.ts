import { stringify } from "csv-stringify/sync";
import { isOpen, type Plan, refOf } from "../../plan/plan.ts";
import { oneLine } from "../../text.ts";
import type { Schedule } from "../schedule.ts";

const COLUMNS =
  "TYPE CONTENT DESCRIPTION PRIORITY INDENT AUTHOR RESPONSIBLE DATE DATE_LANG TIMEZONE DURATION DURATION_UNIT";
/** Todoist reads a blank priority as 1, the highest. */
const NORMAL_PRIORITY = 4;

/** Todoist's import template: a section for each plan, and a task for each open step. */
export function toTodoist(plans: Plan[], { slotsOf }: Schedule): string {
  const rows = plans.flatMap((plan) => [
    { TYPE: "section", CONTENT: asText(plan.goal) },
    ...(plan.steps ?? []).filter(isOpen).map((step) => ({
      TYPE: "task",
      CONTENT: asText(step.title),
      DESCRIPTION: oneLine(step.detail ?? ""),
      PRIORITY: NORMAL_PRIORITY,
      INDENT: 1,
      DATE: slotsOf(refOf(plan, step))[0]?.date ?? step.on,
      DATE_LANG: "en",
      DURATION: Math.round(step.minutes),
      DURATION_UNIT: "minute",
    })),
  ]);
  return stringify(rows, {
    header: true,
    columns: COLUMNS.split(" "),
    record_delimiter: "windows",
    escape_formulas: true,
    // A spreadsheet in a locale that splits at semicolons would find a new cell there.
    quoted_match: /;/,
  });
}

/** An invisible word joiner keeps Todoist from reading "@home" as a label and "* " as a heading. */
function asText(text: string): string {
  return oneLine(text).replace(/(?<= )@(?=\S)|^\*(?= )/g, "$&\u2060");
}
