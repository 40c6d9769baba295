import { randomUUID } from "node:crypto";
import type { ParseError } from "jsonc-parser";
import { TaskHelperError } from "../errors.ts";
import { readPlan } from "../history/plan-record.ts";
import { addPlan } from "../history/plans.ts";
import { isObject, type JsonObject } from "../json.ts";
import { stepsFrom } from "../plan/import.ts";
import { type Content, readExport } from "../plan/markdown-reader.ts";
import { readOutline } from "../plan/outline.ts";
import type { Step } from "../plan/plan.ts";
import { problemsOf } from "../plan/problems.ts";
import { notify, type RunOptions } from "../progress.ts";
import { checkedText, clip, oneLine, plainText } from "../text.ts";
import type { Day } from "../time/day.ts";
import { agendaOf, type Scheduled } from "./agenda.ts";
import { field, wholeDayOf } from "./typed-fields.ts";
import type { Workspace } from "./workspace.ts";

const LONGEST_TEXT = 2_000_000;
const PROBLEMS_SHOWN = 5;
const FORMS = "Give a numbered list, a Markdown checklist or the JSON of a plan.";

/** What the text itself may lack. */
export interface ImportOptions extends RunOptions {
  /** The goal. By default it is the text's own heading. */
  title?: string | undefined;
  /** The deadline as a person types it, or `none`. */
  by?: string | undefined;
}

/**
 * Checks and saves a plan that was written elsewhere. `source` names one that has no title.
 * One that `isDraft` was written just now, so a date in the past is a mistake.
 */
export async function importPlan(
  workspace: Workspace,
  typed: string | JsonObject,
  options: ImportOptions & { source?: string | undefined; isDraft?: boolean },
): Promise<Scheduled> {
  const today = workspace.today();
  const text = typeof typed === "string" ? typed : JSON.stringify(typed);
  const read = await readContent(checkedText("text", `.${text}`, LONGEST_TEXT).slice(1), today);
  const by = await field(options.by, (date) => wholeDayOf(date, today));
  if (by) notify(options, "dateRead", "Deadline", by);
  const content = { ...read, deadline: by === undefined ? read.deadline : (by ?? undefined) };
  refuseProblems(content, options.isDraft ? today : undefined);

  const entry = {
    ...content,
    goal: checkedText("title", options.title ?? (read.goal || options.source || "Imported plan")),
    mode: "imported",
    timestamp: workspace.timestamp(),
    uid: randomUUID(),
  };
  const { id, history } = await addPlan(workspace.stores.history, entry, today, options);
  return { plan: history.get(id), agenda: await agendaOf(workspace, history.current(), options) };
}

async function readContent(text: string, today: Day): Promise<Content> {
  const json = await jsonIn(text);
  return json === undefined ? fromText(text, today) : fromJson(json, today);
}

function fromText(text: string, today: Day): Content {
  const exported = readExport(text);
  if (exported.length > 1) throw severalPlans(exported.length);
  if (exported[0]) return exported[0];
  const { title, steps, assumptions, risks } = readOutline(text);
  return {
    goal: title,
    ...(assumptions.length > 0 && { assumptions }),
    ...(risks.length > 0 && { risks }),
    steps: stepsFrom(steps, today),
  };
}

const severalPlans = (count: number): TaskHelperError =>
  new TaskHelperError("input", `That text holds ${count} plans.`, "Import one at a time.");

/** The whole text or a fenced part of it, if that is meant as JSON. */
async function jsonIn(text: string): Promise<unknown> {
  const fenced = /^```(?:jsonc?)?\n\s*([{[][^]*?"steps"[^]*?)^```/im.exec(text)?.[1];
  const source = /^\s*(?:\{\s*["'\w/}]|\[\s*["{])/.test(text) ? text : fenced;
  if (source === undefined) return undefined;
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const line = source.slice(0, errors[0].offset).split("\n").length;
  const message = `The JSON is broken at its line ${line}: ${printParseErrorCode(errors[0].error)}.`;
  throw new TaskHelperError("input", message, "Correct it, or give the steps as a numbered list.");
}

function fromJson(json: unknown, today: Day): Content {
  const entry = entryIn(json);
  const goal = [entry.goal, entry.title].find((text) => typeof text === "string");
  if (!Array.isArray(entry.steps)) {
    return { ...fromText(typeof entry.plan === "string" ? entry.plan : "", today), goal };
  }
  const listed = entry.steps.map((step: unknown) => (isObject(step) ? step : { title: step }));
  const hasLinks = listed.some((step) => "after" in step);
  const steps = listed.map((step, at) => ({ id: at + 1, detail: step.description, ...step }));
  const record = { ...entry, steps, id: 0, timestamp: 0 };
  const { summary, start, deadline, assumptions, risks, ...plan } = readPlan(
    record,
    (what, value) => {
      const message = `Cannot read ${what}, ${clip(JSON.stringify(value), 40)}.`;
      throw new TaskHelperError("input", message, `Nothing was saved. Every step needs a "title".`);
    },
  );
  const clean = (plan.steps ?? []).map((step, at, all): Step => {
    const above = all[at - 1];
    return { ...ownKeys(step), after: hasLinks || !above ? step.after : [above.id] };
  });
  return {
    goal,
    summary: summary && plainText(summary),
    start,
    deadline,
    assumptions,
    risks,
    steps: clean,
  };
}

/** A plan, a list that holds one, or a list of steps. */
function entryIn(json: unknown): JsonObject {
  if (isObject(json)) return isObject(json.plan) ? json.plan : json;
  const list: unknown[] = Array.isArray(json) ? json : [];
  const plans = list.filter(isObject).filter((each) => "goal" in each || "steps" in each);
  if (plans.length <= 1) return plans[0] ?? { steps: list };
  throw severalPlans(plans.length);
}

/** Without the planned day, which is worked out afresh, or marks in the text. */
function ownKeys(step: Step & { date?: unknown; description?: unknown }): Step {
  const { date: _date, description: _description, title, detail, phase, ...rest } = step;
  const [id, line] = [step.id, (text?: string) => oneLine(text ?? "") || undefined];
  return Object.assign({ id, title: oneLine(title) }, rest, {
    phase: line(phase),
    detail: line(detail),
  });
}

function refuseProblems(content: Content, today: Day | undefined): void {
  if (content.steps.length === 0) {
    throw new TaskHelperError("input", "There are no steps in that text.", FORMS);
  }
  // Edits can leave fixed steps crossed, and the export of such a plan must still come back.
  const problems = problemsOf(content, { today }).filter(({ kind }) => kind !== "order" || today);
  if (problems.length === 0) return;
  const shown = problems.slice(0, PROBLEMS_SHOWN).map(({ text }) => text);
  throw new TaskHelperError("input", `In that plan, ${shown.join("; ")}.`, "Nothing was saved.");
}
