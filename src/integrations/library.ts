import { forget, type Forgotten } from "../app/forget.ts";
import { listFacts, remember, type Remembered, type RememberOptions } from "../app/memories.ts";
import { planGoal, type PlanOptions, type ReviseOptions, revisePlan } from "../app/planning.ts";
import { listPlans, readAgenda, showPlan } from "../app/plans.ts";
import { type Memory, recall, type RecallOptions } from "../app/recall.ts";
import { setStatus } from "../app/steps.ts";
import {
  type PlanView,
  planView,
  type TicksView,
  ticksView,
  type TodayView,
  todayView,
} from "../app/views.ts";
import { openWorkspace, type Workspace } from "../app/workspace.ts";
import { TaskHelperError } from "../errors.ts";
import type { RemoteMemory } from "../memory/mirror.ts";
import type { Embedder, Model } from "../model/model.ts";
import type { Plan } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import { checkedText } from "../text.ts";

/** Where memory is kept, and what helps to search it. */
export interface MemorySettings {
  /** The data folder. The command line's `--dir` names the same thing. */
  dir: string;
  /** Finds memories by meaning. Without one, recall uses keywords. */
  embedder?: Embedder | undefined;
  /** A server to share the memory on, made with `goodmem`. */
  remote?: RemoteMemory | undefined;
}

/** What `createTaskHelper` takes. */
export interface TaskHelperOptions extends MemorySettings {
  /** Each user has separate plans and memory. */
  user?: string | undefined;
  /** Needed only to plan and to revise. */
  model?: Model | undefined;
}

/** One user's plans and memory. Every expected failure rejects with a `TaskHelperError`. */
export interface TaskHelper {
  /** Makes a plan and saves it. If the save fails, the error's `plan` has it. */
  plan(goal: string, options?: PlanOptions): Promise<PlanView>;
  /** The latest plans, newest first: five by default. */
  history(options?: { limit?: number }): Promise<Plan[]>;
  /** One plan with its dates; the latest by default. */
  show(id?: number): Promise<PlanView>;
  /** What to do today, across all active plans. */
  today(): Promise<TodayView>;
  /** Ticks off steps such as `3.2`: all of them, or none if one does not exist. */
  done(
    steps: string | string[],
    options?: RunOptions & { skip?: boolean; undo?: boolean },
  ): Promise<TicksView>;
  /** Replans a plan's open work, and saves the result. */
  revise(id: number, options?: Omit<ReviseOptions, "approve">): Promise<PlanView>;
  /** Saves a fact, or a note if it has a `title`. */
  remember(text: string, options?: RememberOptions): Promise<Remembered>;
  /** Searches facts, notes, plans and conversations, best first. Without a query, lists the facts. */
  recall(query?: string, options?: RecallOptions): Promise<Memory[]>;
  /** Removes memories everywhere, by id or key. */
  forget(names: string | string[], options?: RunOptions): Promise<Forgotten>;
}

/** Opens a user's plans and memory. Nothing is read or written until a method is called. */
export function createTaskHelper(options: TaskHelperOptions): TaskHelper {
  const workspace = workspaceFor(options);
  return {
    plan: async (goal, more = {}) => planView(await planGoal(workspace, goal, more)),
    history: async ({ limit = 5 } = {}) => listPlans(workspace, limit, {}).plans,
    async show(id) {
      const shown = showPlan(workspace, id, {});
      if (shown) return planView(shown);
      throw new TaskHelperError("not_found", "There are no plans yet.", "Make one with plan().");
    },
    today: async () => todayView(readAgenda(workspace, {})),
    done: async (steps, { skip, undo, ...run } = {}) =>
      ticksView(
        await setStatus(workspace, [steps].flat(), undo ? "open" : skip ? "skipped" : "done", run),
      ),
    revise: async (id, more = {}) => planView(await revisePlan(workspace, id, more)),
    remember: (text, more = {}) => remember(workspace, text, more),
    recall: async (query, more = {}) =>
      query === undefined
        ? listFacts(workspace)
        : recall(workspace, checkedText("search", query), more),
    forget: (names, run = {}) => forget(workspace, { names: [names].flat() }, run),
  };
}

export function workspaceFor({
  dir,
  app,
  user,
  model,
  embedder,
  remote,
}: TaskHelperOptions & { app?: string }): Workspace {
  if (!dir) throw new TaskHelperError("settings", "There is no data folder.", "Pass `dir`.");
  return openWorkspace({
    dir,
    app,
    user,
    model: model && (async () => model),
    embedder: async () => embedder,
    remote: async () => remote,
  });
}
