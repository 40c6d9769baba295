// Reads plans by hand, not with a schema: it forgives hand edits field by field, and loading a
// schema library would double the start-up time.
import { isObject, type JsonObject } from "../json.ts";
import { toMarkdown } from "../plan/markdown.ts";
import type { Plan, Repeat, Revisable, Session, Status, Step } from "../plan/plan.ts";
import { applyChanges, readId, type StoredRecord } from "../storage/collection.ts";
import { type Day, isDay, type Weekday, WEEKDAY_KEYS, WEEKDAYS } from "../time/day.ts";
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
const PERIODS = new Map<string, Repeat["every"]>([
  ["day", "day"],
  ["daily", "day"],
  ["week", "week"],
  ["weekly", "week"],
  ["month", "month"],
  ["monthly", "month"],
]);

/** Told about each value that cannot be read. It is ignored, and stays in the file. */
type OnUnreadable = (what: string, value: unknown) => void;

type Reader<T> = (value: unknown) => T | undefined;

/** An entry as it should be stored: the same object if it already is. Undefined if it is no plan. */
export function tidyPlan(entry: JsonObject): JsonObject | undefined {
  const record = TUTORIAL_KEYS.every((key) => key in entry) ? entry : withTutorialKeys(entry);
  const { goal, plan, mode, steps } = record;
  if (typeof goal !== "string") return undefined;
  const tidyMode = typeof mode === "string" ? mode.trim().toLowerCase() : (mode ?? "simple");
  if (typeof plan === "string") return tidyMode === mode ? record : { ...record, mode: tidyMode };
  const readable = plan === undefined ? readSteps(steps, () => {}) : undefined;
  return readable && { ...record, plan: toMarkdown({ goal, steps: readable }), mode: tidyMode };
}

/** Where a plan stands, read from the few keys that say so. */
export function progressOf({ steps, archived }: JsonObject): {
  isActive: boolean;
  /** A step or a session says how long it took. */
  isTimed: boolean;
  /** The days of its finished steps and of its sessions. */
  workedDays: Day[];
} {
  const stored = Array.isArray(steps) && steps.every(hasTitle) ? steps : [];
  const work = [...stored, ...stored.flatMap((step) => step.sessions ?? []).filter(isObject)];
  const dates = work.flatMap(
    (each) => each.finishedOn ?? [each.day ?? [], each.movedTo ?? []].flat(),
  );
  return {
    isActive:
      archived !== true && stored.some((step) => (status(step.status) ?? "open") === "open"),
    isTimed: work.some(({ took }) => minutes(took) !== undefined),
    workedDays: [...new Set(dates)].flatMap((date) => day(date) ?? []),
  };
}

/** `Goal` and `goal ` are `goal`. */
function withTutorialKeys(entry: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(entry).map(([key, value]) => {
      const plain = key.trim().toLowerCase();
      return [TUTORIAL_KEYS.includes(plain) && !(plain in entry) ? plain : key, value];
    }),
  );
}

export function readPlan(record: StoredRecord, report: OnUnreadable): Plan {
  const { usage, beforeRevision: before } = record;
  // Several times faster here than spreading.
  return Object.assign({}, record, readRevisable(record, report), {
    goal: String(record.goal),
    mode: text(record.mode) ?? "simple",
    model: text(record.model),
    start: field(record.start, day, "the start", report),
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
    return at < 0 ? step : writeStep(written[at]!, before.steps![at]!, step);
  });
  return { ...record, steps };
}

function writeStep(stored: JsonObject, before: Step, after: Step): JsonObject {
  const step: JsonObject = { ...applyChanges(stored, before, after), id: after.id };
  if (step.sessions === stored.sessions || !Array.isArray(stored.sessions)) return step;
  // A session that cannot be read stays in the file when the others change.
  const unreadable: unknown[] = stored.sessions.filter((each) => !session(each));
  if (unreadable.length > 0) step.sessions = [...unreadable, ...(after.sessions ?? [])];
  return step;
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
  const taken = new Set<number>();
  let lastId = value.reduce((last, step) => Math.max(last, readId(step.id) ?? 0), 0);
  return value.map((step) => {
    const stated = readId(step.id);
    const id = stated === undefined || taken.has(stated) ? ++lastId : stated;
    taken.add(id);
    return readStep(step, id, (what, bad) => report(`${what} of step ${id}`, bad));
  });
}

function readStep(stored: JsonObject & { title: string }, id: number, report: OnUnreadable): Step {
  const step: Step = {
    ...stored,
    id,
    minutes: field(stored.minutes, minutes, "the minutes", report) ?? UNKNOWN_MINUTES,
    after: field(stored.after, ids, "the prerequisites", report) ?? [],
    status: field(stored.status, status, "the status", report) ?? "open",
  };
  const optional = <K extends keyof Step>(key: K, read: Reader<Step[K]>, what?: string): void => {
    if (!(key in stored)) return;
    const value = what ? field(stored[key], read, what, report) : read(stored[key]);
    Object.assign(step, { [key]: value });
  };
  optional("phase", text);
  optional("detail", text);
  optional("finishedOn", day);
  optional("waitDays", days, "the wait");
  optional("on", day, "the date");
  optional("from", day, "the earliest date");
  optional("at", clockTime, "the time of day");
  optional("days", weekdays, "the weekdays");
  optional("daysBefore", days, "the days before");
  optional("repeat", repeat, "the repetition");
  optional("took", minutes, "the time taken");
  optional("sessions", (value) => sessions(value, report), "the sessions");
  return step;
}

function field<T>(
  value: unknown,
  read: Reader<T>,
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

/** `9:05` and `09:05:00` are `09:05`. */
function clockTime(value: unknown): string | undefined {
  const [, hour, minute] =
    /^\s*([01]?\d|2[0-3]):([0-5]\d)(?::00)?\s*$/.exec(text(value) ?? "") ?? [];
  return hour && `${hour.padStart(2, "0")}:${minute}`;
}

/** `Sunday` is `sun`. */
function weekdays(value: unknown): Weekday[] | undefined {
  const list = (Array.isArray(value) ? value : [value]).map((name) => {
    const plain = text(name)?.trim().toLowerCase() ?? "";
    return WEEKDAY_KEYS.find(
      (key, at) => plain.startsWith(key) && WEEKDAYS[at]!.toLowerCase().startsWith(plain),
    );
  });
  return list.every((key) => key !== undefined) ? list : undefined;
}

function repeat(value: unknown): Repeat | undefined {
  const stored = isObject(value) ? value : { every: value };
  const every = PERIODS.get(text(stored.every)?.trim().toLowerCase() ?? "");
  const [times, until] = [readId(stored.times), day(stored.until)];
  if (!every || (stored.times && !times) || (stored.until && !until)) return undefined;
  const { times: _times, until: _until, ...rest } = stored;
  return { ...rest, every, ...(times && { times }), ...(until && { until }) };
}

function sessions(value: unknown, report: OnUnreadable): Session[] | undefined {
  if (!Array.isArray(value)) return undefined;
  return value.flatMap((each) => field(each, session, "a session", report) ?? []);
}

function session(value: unknown): Session | undefined {
  if (!isObject(value)) return undefined;
  const { took: storedTook, skipped, ...rest } = value;
  const [when, took] = [day(value.day), minutes(storedTook)];
  if (!when || (storedTook && took === undefined)) return undefined;
  return {
    ...rest,
    day: when,
    ...(took !== undefined && { took }),
    ...(skipped === true && { skipped }),
  };
}
