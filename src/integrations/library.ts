import { type TicksView, ticksView } from "../app/edit-views.ts";
import type { Forgotten } from "../app/forget.ts";
import type { Remembered, RememberOptions } from "../app/memories.ts";
import type { PlanOptions, ReviseOptions } from "../app/planning.ts";
import type { Memory, RecallOptions } from "../app/recall.ts";
import { type App, openApp } from "../app/task-helper.ts";
import { type PlanView, planView, type TodayView, todayView } from "../app/views.ts";
import type { WorkspaceOptions } from "../app/workspace.ts";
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
  const app = appFor(options);
  return {
    plan: async (goal, more = {}) => planView(await app.planGoal(goal, more)),
    history: async ({ limit = 5 } = {}) => (await app.listPlans(limit, {})).plans,
    async show(id) {
      const shown = await app.showPlan(id, {});
      if (shown) return planView(shown);
      throw new TaskHelperError("not_found", "There are no plans yet.", "Make one with plan().");
    },
    today: async () => todayView(await app.readAgenda({})),
    done: async (steps, more = {}) => ticksView(await app.tickSteps([steps].flat(), more)),
    revise: async (id, more = {}) => planView(await app.revisePlan(id, more)),
    remember: (text, more = {}) => app.remember(text, more),
    recall: async (query, more = {}) =>
      query === undefined ? app.listFacts() : app.recall(checkedText("search", query), more),
    forget: (names, run = {}) => app.forget({ names: [names].flat() }, run),
  };
}

export function appFor(
  { dir, user, model, embedder, remote }: TaskHelperOptions,
  more: Pick<WorkspaceOptions, "app" | "outages"> = {},
): App {
  if (!dir) throw new TaskHelperError("settings", "There is no data folder.", "Pass `dir`.");
  return openApp({
    ...more,
    dir,
    user,
    model: model && (async () => model),
    embedder: async () => embedder,
    remote: async () => remote,
    keys: async () => [model, embedder, remote].flatMap((service) => service?.apiKey?.() ?? []),
  });
}
