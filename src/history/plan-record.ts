// Reads plans by hand, not with a schema: it forgives hand edits field by field, and runs over
// thousands of entries at start-up.
import { isObject, type JsonObject } from "../json.ts";
import { toMarkdown } from "../plan/markdown.ts";
import type { Plan, Revisable, Status, Step } from "../plan/plan.ts";
import { applyChanges } from "../storage/exact-json.ts";
import { type Kind, readId, type StoredRecord } from "../storage/record.ts";
import { type Day, isDay } from "../time/day.ts";
import { readMinutes } from "../time/duration.ts";

const TUTORIAL_KEYS = ["goal", "plan", "mode", "timestamp"];
const LONGEST_MINUTES = 10_000_000;
const LONGEST_WAIT = 10_000;
const UNKNOWN_MINUTES = 30;
const STATUSES = new Map<string, Status>([
  ["open", "open"],
  ["todo", "open"],
  ["done", "done"],
  ["completed", "done"],
  ["skipped", "skipped"],
  ["skip", "skipped"],
]);

/** Told about each value that cannot be read. It is ignored, and stays in the file. */
export type OnUnreadable = (what: string, value: unknown) => void;

export const planKind: Kind = {
  title: "plan history",
  textKey: "goal",
  tidy(entry) {
    const record = TUTORIAL_KEYS.every((key) => key in entry) ? entry : withTutorialKeys(entry);
    const { goal, plan, mode, steps } = record;
    if (typeof goal !== "string") return undefined;
    const tidyMode = typeof mode === "string" ? mode.trim().toLowerCase() : (mode ?? "simple");
    if (typeof plan === "string") return tidyMode === mode ? record : { ...record, mode: tidyMode };
    const readable = plan === undefined ? readSteps(steps, () => {}) : undefined;
    return readable && { ...record, plan: toMarkdown({ goal, steps: readable }), mode: tidyMode };
  },
};

/** `Goal` and `goal ` are `goal`. */
function withTutorialKeys(entry: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(entry).map(([key, value]) => {
      const plain = key.trim().toLowerCase();
      return [TUTORIAL_KEYS.includes(plain) && !(plain in entry) ? plain : key, value];
    }),
  );
}

export function readPlan(record: StoredRecord, report: OnUnreadable = () => {}): Plan {
  const { usage, beforeRevision: before } = record;
  // Several times faster here than spreading.
  return Object.assign({}, record, readRevisable(record, report), {
    goal: String(record.goal),
    mode: text(record.mode) ?? "simple",
    model: text(record.model),
    risks: texts(record.risks),
    used: texts(record.used),
    usage: isUsage(usage) ? usage : undefined,
    archived: record.archived === true || undefined,
    uid: text(record.uid),
    originalPlan: text(record.originalPlan),
    revisedOn: record.revisedOn === undefined ? undefined : day(record.revisedOn),
    changes: readId(record.changes),
    lastStepId: readId(record.lastStepId),
    beforeRevision: isObject(before) ? readRevisable(before, () => {}) : undefined,
  });
}

/** `stored` with what changed between `before` and `after`. Everything else stays as it was written. */
export function writePlan(stored: StoredRecord, before: Plan, after: Plan): JsonObject {
  const record = applyChanges(stored, before, after);
  // Steps that could not be read make way for a revision's, and come back with its undo.
  if (!before.steps && after.steps) return { ...record, originalSteps: stored.steps ?? undefined };
  if (before.steps && !after.steps)
    return { ...record, steps: stored.originalSteps, originalSteps: undefined };
  if (!before.steps || !after.steps || !Array.isArray(stored.steps)) return record;
  const written = stored.steps.filter(isObject);
  const steps = after.steps.map((step) => {
    const at = before.steps!.findIndex(({ id }) => id === step.id);
    return at < 0 ? step : { ...applyChanges(written[at]!, before.steps![at]!, step), id: step.id };
  });
  return { ...record, steps };
}

function readRevisable(record: JsonObject, report: OnUnreadable): Revisable {
  return {
    plan: text(record.plan) ?? "",
    deadline: field(record.deadline, day, "the deadline", report),
    summary: text(record.summary),
    assumptions: texts(record.assumptions),
    steps: field(record.steps, (steps) => readSteps(steps, report), "the steps", report),
  };
}

function readSteps(value: unknown, report: OnUnreadable): Step[] | undefined {
  if (!Array.isArray(value) || !value.every(hasTitle)) return undefined;
  if (value.every(isAsWeWroteIt)) return value;
  const taken = new Set<number>();
  let lastId = value.reduce((last, step) => Math.max(last, readId(step.id) ?? 0), 0);
  return value.map((step) => {
    const stated = readId(step.id);
    const id = stated === undefined || taken.has(stated) ? ++lastId : stated;
    taken.add(id);
    return readStep(step, id, (what, bad) => report(`${what} of step ${id}`, bad));
  });
}

/** The usual case, which needs no copy. */
function isAsWeWroteIt(step: JsonObject, at: number): step is JsonObject & Step {
  const { id, after, phase = "", detail = "", waitDays = 0, on, finishedOn } = step;
  return (
    id === at + 1 &&
    minutes(step.minutes) === (step.minutes ?? NaN) &&
    status(step.status) === (step.status ?? "") &&
    days(waitDays) === waitDays &&
    Array.isArray(after) &&
    after.every(Number.isInteger) &&
    typeof phase === "string" &&
    typeof detail === "string" &&
    (on === undefined || isDay(on)) &&
    (finishedOn === undefined || isDay(finishedOn))
  );
}

function readStep(stored: JsonObject & { title: string }, id: number, report: OnUnreadable): Step {
  const step: Step = {
    ...stored,
    id,
    minutes: field(stored.minutes, minutes, "the minutes", report) ?? UNKNOWN_MINUTES,
    after: field(stored.after, ids, "the prerequisites", report) ?? [],
    status: field(stored.status, status, "the status", report) ?? "open",
  };
  if ("phase" in stored) step.phase = text(stored.phase);
  if ("detail" in stored) step.detail = text(stored.detail);
  if ("waitDays" in stored) step.waitDays = field(stored.waitDays, days, "the wait", report);
  if ("on" in stored) step.on = field(stored.on, day, "the date", report);
  if ("finishedOn" in stored) step.finishedOn = day(stored.finishedOn);
  return step;
}

function field<T>(
  value: unknown,
  read: (value: unknown) => T | undefined,
  what: string,
  report: OnUnreadable,
): T | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const result = read(value);
  if (result === undefined) report(what, value);
  return result;
}

function hasTitle(step: unknown): step is JsonObject & { title: string } {
  return isObject(step) && typeof step.title === "string";
}

function isUsage(value: unknown): value is NonNullable<Plan["usage"]> {
  return isObject(value) && typeof value.requests === "number";
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function texts(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;
}

/** Year first is the one order that has a single reading. */
function day(value: unknown): Day | undefined {
  if (isDay(value)) return value;
  const [, ...parts] =
    /^\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T\s])/.exec(text(value) ?? "") ?? [];
  const padded = parts.map((part) => part.padStart(2, "0")).join("-");
  return isDay(padded) ? padded : undefined;
}

function minutes(value: unknown): number | undefined {
  return upTo(LONGEST_MINUTES, typeof value === "string" ? readMinutes(value) : value);
}

function days(value: unknown): number | undefined {
  const count = upTo(LONGEST_WAIT, typeof value === "string" ? Number(value) : value);
  return count && Math.ceil(count);
}

function upTo(limit: number, value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value <= limit ? value : undefined;
}

function ids(value: unknown): number[] | undefined {
  const list = (Array.isArray(value) ? value : [value]).map(readId);
  return list.every((id) => id !== undefined) ? list : undefined;
}

function status(value: unknown): Status | undefined {
  return value === "open" ? value : STATUSES.get(text(value)?.trim().toLowerCase() ?? "");
}
