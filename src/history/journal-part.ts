// A change in the journal's form: fingerprints to check it by, and only the old values that differ.
import { digest, isObject, type JsonObject } from "../json.ts";

/**
 * Undo leaves these alone. The counters only ever grow, so that ids are not issued again and
 * calendars see a new version, and `writePlan` keeps `originalSteps` by itself.
 */
const UNTRACKED = new Set(["changes", "lastStepId", "originalSteps"]);

/** What happened to one plan, or to the availability. */
export interface Part {
  plan?: number | undefined;
  /** Fingerprints. There is no `before` for a new plan. */
  before?: string | undefined;
  after: string;
  /** Only what differs, for `restored`. */
  old: JsonObject;
}

export function partOf(before: object | undefined, after: object, plan?: number): Part {
  const old = before ? differing({ ...before }, { ...after }) : {};
  return { plan, before: before && fingerprint(before), after: fingerprint(after), old };
}

/** The same for the same content, whatever the order of its keys. */
export function fingerprint(value: object): string {
  const sorted = (key: string, each: unknown): unknown => {
    if (UNTRACKED.has(key)) return undefined;
    if (!isObject(each)) return each;
    return Object.fromEntries(Object.entries(each).toSorted(([a], [b]) => (a < b ? -1 : 1)));
  };
  return digest(JSON.stringify(value, sorted)).slice(0, 20);
}

/** The keys of `before` that differ, with null for those it lacks and ids for unchanged steps. */
function differing(before: JsonObject, after: JsonObject): JsonObject {
  const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  const oldValue = (key: string): unknown => {
    const [was, now] = [before[key], after[key]];
    if (key === "beforeRevision" && isObject(was)) return differing(was, isObject(now) ? now : {});
    if (key !== "steps" || !Array.isArray(was)) return was ?? null;
    const steps = stepsById(now);
    return was.filter(isObject).map((step) => (isSame(step, steps.get(step.id)) ? step.id : step));
  };
  const keys = Object.keys({ ...before, ...after });
  const changed = keys.filter((key) => !UNTRACKED.has(key) && !isSame(before[key], after[key]));
  return Object.fromEntries(changed.map((key) => [key, oldValue(key)]));
}

/** What a value was before the change that `old` describes. */
export function restored<T extends object>(now: T, old: JsonObject): T {
  const current = new Map<string, unknown>(Object.entries(now));
  const oldValue = (key: string, was: unknown): unknown => {
    const value = current.get(key);
    if (key === "beforeRevision" && isObject(was))
      return restored(isObject(value) ? value : {}, was);
    if (key !== "steps" || !Array.isArray(was)) return was ?? undefined;
    const steps = stepsById(value);
    return was.map((step: unknown) => steps.get(step) ?? step);
  };
  const values = Object.entries(old).map(([key, was]) => [key, oldValue(key, was)] as const);
  return { ...now, ...Object.fromEntries(values) };
}

function stepsById(steps: unknown): Map<unknown, JsonObject> {
  return new Map(Array.isArray(steps) ? steps.filter(isObject).map((step) => [step.id, step]) : []);
}
