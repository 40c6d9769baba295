import { TaskHelperError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import { toMarkdown, withoutLabels } from "../plan/markdown.ts";
import { INBOX, type Plan } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import type { Store } from "../storage/record.ts";
import { recordOf, type Row } from "../storage/snapshot.ts";
import { readStore, removeFromStore, updateStore } from "../storage/store.ts";
import { clip, counted } from "../text.ts";
import { planKind, readPlan, writePlan } from "./plan-record.ts";

export const HISTORY_FILE = "plans_history.json";

/** The history at one moment. A plan is parsed only when it is asked for. */
export interface History {
  size: number;
  latest: (limit: number) => Plan[];
  get: (id: number) => Plan;
  /** The plans that bear on the schedule: those with open steps, or with one finished today. */
  current: () => Plan[];
  /** The plan that takes steps which are added to no other. */
  inbox: () => Plan | undefined;
  searchable: () => SearchablePlan[];
}

/** A plan as something to search, without holding it parsed. */
interface SearchablePlan {
  id: number;
  timestamp: number;
  words: string;
  plan: () => Plan;
}

export const historyStore = (path: string): Store => ({ path, kind: planKind });

/**
 * `today` may be left out when the schedule is not needed. `willSearch` saves `searchable` from
 * parsing every plan again.
 */
export function readHistory(
  store: Store,
  today?: string,
  options: RunOptions & { willSearch?: boolean } = {},
): History {
  const { rows, others } = readStore(store, {
    pick: today ? isCurrent(today) : undefined,
    words: options.willSearch ? wordsOf : undefined,
  });
  if (others > 0) {
    const message = `${store.path} has ${counted(others, "item")} with no goal or plan, kept but not shown.`;
    options.onProgress?.({ type: "notice", message });
  }
  return viewOf(rows, options);
}

export function searchablePlans(store: Store): SearchablePlan[] {
  return readHistory(store, undefined, { willSearch: true }).searchable();
}

/** Appends a plan, and returns the history as it then is. */
export function addPlan(
  store: Store,
  { goal, mode, timestamp, ...content }: Omit<Plan, "id" | "plan">,
  today: string,
  options: RunOptions,
): Promise<{ id: number; history: History }> {
  const plan = toMarkdown({ goal, ...content });
  return updateStore(
    store,
    ({ add, rows }) => {
      const { id } = add((next) => ({ goal, plan, mode, timestamp, id: next, ...content }));
      return { id, history: viewOf(rows, {}) };
    },
    { ...options, pick: isCurrent(today) },
  );
}

/** Changes plans under the lock. `change` sees them as they are now, and returns the new ones. One with id 0 is added. */
export function changePlans(
  store: Store,
  change: (history: History) => Plan[],
  today: string,
  options: RunOptions,
): Promise<History> {
  return updateStore(
    store,
    ({ rows, add, replace }) => {
      const history = viewOf(rows, {});
      for (const changed of change(history)) {
        if (changed.id === 0) {
          add((id) => ({ ...changed, plan: toMarkdown(changed), id }));
          continue;
        }
        const before = history.get(changed.id);
        if (JSON.stringify(before) === JSON.stringify(changed)) continue;
        const after = {
          ...changed,
          plan: textOf(before, changed),
          changes: (before.changes ?? 0) + 1,
        };
        replace(rowOf(rows, after.id), (stored) => writePlan(stored, before, after));
      }
      return viewOf(rows, options);
    },
    { ...options, pick: isCurrent(today) },
  );
}

export async function removePlans(
  store: Store,
  ids: number[],
  options: RunOptions,
): Promise<Plan[]> {
  const choose = (rows: readonly Row[]): Row[] => [...new Set(ids)].map((id) => rowOf(rows, id));
  return (await removeFromStore(store, choose, options)).map((record) => readPlan(record));
}

/** The Markdown follows the steps, unless someone has written their own. */
function textOf(before: Plan, after: Plan): string {
  const isOurs = before.steps && before.plan === toMarkdown(before);
  return isOurs && after.plan === before.plan ? toMarkdown(after) : after.plan;
}

function viewOf(rows: readonly Row[], { onProgress }: RunOptions): History {
  // One object for each plan, so that a step can be looked up in the schedule by identity.
  const plans = new Map<Row, Plan>();
  const planOf = (row: Row): Plan => {
    const plan =
      plans.get(row) ??
      readPlan(recordOf(planKind, row), (what, value) => {
        const message = `Plan ${row.id}: cannot read ${what}, ${clip(JSON.stringify(value), 40)}. Correct it in the file.`;
        onProgress?.({ type: "notice", message });
      });
    plans.set(row, plan);
    return plan;
  };
  return {
    size: rows.length,
    // Reversed first, so that of two plans from one second the later comes first.
    latest: (limit) =>
      rows
        .toReversed()
        .toSorted((a, b) => b.timestamp - a.timestamp)
        .slice(0, limit)
        .map(planOf),
    get: (id) => planOf(rowOf(rows, id)),
    current: () => rows.filter((row) => row.picked).map(planOf),
    inbox: () =>
      rows
        .map(planOf)
        .findLast(({ goal, steps, archived }) => goal === INBOX && steps && !archived),
    searchable: () =>
      rows.map((row) => ({
        id: row.id,
        timestamp: row.timestamp,
        words: row.words ?? wordsOf(recordOf(planKind, row)),
        plan: () => readPlan(recordOf(planKind, row)),
      })),
  };
}

/** The first line is the goal, which a search weighs more. */
function wordsOf({ goal, plan, steps }: JsonObject): string {
  return `${String(goal).replaceAll("\n", " ")}\n${steps ? withoutLabels(String(plan)) : String(plan)}`;
}

function rowOf(rows: readonly Row[], id: number): Row {
  const row = rows.findLast((each) => each.id === id);
  if (row) return row;
  const hint = "`task-helper history --all` lists the plans.";
  throw new TaskHelperError("not_found", `There is no plan ${id}.`, hint);
}

function isCurrent(today: string): (record: JsonObject) => boolean {
  return ({ steps, archived }) =>
    Array.isArray(steps) &&
    steps.some(
      (step) =>
        isObject(step) &&
        (step.finishedOn === today ||
          (archived !== true && step.status !== "done" && step.status !== "skipped")),
    );
}
