import { readHistory } from "../history/plans.ts";
import type { Plan } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import type { Repair } from "../storage/collection.ts";
import { agendaOf, type Scheduled } from "./agenda.ts";
import type { Workspace } from "./workspace.ts";

/** The latest plans, newest first, and how many there are in all. */
export function listPlans(
  workspace: Workspace,
  limit: number,
  options: RunOptions,
): { plans: Plan[]; total: number } {
  const history = readHistory(workspace.stores.history, undefined, options);
  return { plans: history.latest(limit), total: history.size };
}

/** One plan, or the latest. Undefined only when no id is given and there are no plans. */
export async function showPlan(
  workspace: Workspace,
  id: number | undefined,
  options: RunOptions,
): Promise<Scheduled | undefined> {
  const today = workspace.today();
  const history = readHistory(workspace.stores.history, today, options);
  const plan = id === undefined ? history.latest(1)[0] : history.get(id);
  return plan && { plan, agenda: await agendaOf(workspace, history.current(), options) };
}

/** The plans with these ids. One unknown id is an error. */
export function findPlans(workspace: Workspace, ids: number[]): Plan[] {
  return [...new Set(ids)].map(readHistory(workspace.stores.history).get);
}

/** Salvages each of the user's files that is damaged. The history's result comes first. */
export async function repairFiles(workspace: Workspace, options: RunOptions): Promise<Repair[]> {
  const repairs: Repair[] = [];
  for (const store of Object.values(workspace.stores)) repairs.push(await store.repair(options));
  return repairs;
}
