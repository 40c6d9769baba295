import { randomUUID } from "node:crypto";
import { TaskHelperError } from "../errors.ts";
import { addPlan, readHistory } from "../history/plans.ts";
import type { Model, ModelRequest } from "../model/model.ts";
import { toMarkdown } from "../plan/markdown.ts";
import { type Mode, MODES, type Plan } from "../plan/plan.ts";
import { type Difference, differences, type Proposal, revised, undone } from "../plan/revision.ts";
import { firstRequest, makePlan, proposeRevision } from "../planner/planner.ts";
import type { RunOptions } from "../progress.ts";
import { checkedText } from "../text.ts";
import { type Day, longDay } from "../time/day.ts";
import { datesIn } from "../time/goal-dates.ts";
import { readDay } from "../time/typed-day.ts";
import { agendaOf, type Scheduled } from "./agenda.ts";
import { briefFor, type BriefOptions, historyForBrief, idsOf, type Subject } from "./brief.ts";
import { change } from "./change.ts";
import type { Workspace } from "./workspace.ts";

/** How to plan a goal. */
export interface PlanOptions extends BriefOptions {
  /** The default is `reasoned`. */
  mode?: Mode | undefined;
  /** The deadline as a person types it: `2027-03-14`, `next friday`, `in 6 weeks`. */
  by?: string | undefined;
  /** Text to plan from, such as the contents of a file. */
  notes?: string | undefined;
}

/** A plan that was made but could not be saved. */
export class UnsavedPlan extends TaskHelperError {
  /** Its id is 0. */
  readonly plan: Plan;

  constructor(plan: Plan, cause: TaskHelperError) {
    super(cause.code, `The plan was not saved. ${cause.message}`, cause.hint, { cause });
    this.plan = plan;
  }
}

/** Makes a plan and saves it. */
export async function planGoal(
  workspace: Workspace,
  typed: string,
  options: PlanOptions,
): Promise<Scheduled> {
  const { history: store } = workspace.stores;
  const { mode, subject } = prepare(workspace, typed, options);
  const model = await workspace.model(options);
  // Whatever would stop the save should stop us before a request is paid for.
  store.checkWritable();
  const { brief, used } = await briefFor(workspace, subject, model, options);
  const content = await makePlan(brief, mode, model, options);

  const { goal } = brief;
  const entry = {
    goal,
    mode,
    timestamp: workspace.timestamp(),
    ...content,
    used: idsOf(used),
    uid: randomUUID(),
  };
  const today = workspace.today();
  const { id, history } = await addPlan(store, entry, today, options).catch((error: unknown) => {
    if (!(error instanceof TaskHelperError)) throw error;
    throw new UnsavedPlan({ ...entry, plan: toMarkdown(entry), id: 0 }, error);
  });
  return {
    plan: history.get(id),
    agenda: await agendaOf(workspace, history.current(), options),
    used,
  };
}

/** The first request that `planGoal` would send. Nothing is sent or written. */
export async function previewRequest(
  workspace: Workspace,
  typed: string,
  model: Pick<Model, "name" | "compact">,
  options: PlanOptions,
): Promise<ModelRequest> {
  const { mode, subject } = prepare(workspace, typed, options);
  const { brief } = await briefFor(workspace, subject, model, options);
  return firstRequest(brief, mode, model);
}

/** Says what deadline was understood. */
export function announce(deadline: Day, { onProgress }: RunOptions): Day {
  onProgress?.({ type: "notice", message: `Deadline: ${longDay(deadline)}.` });
  return deadline;
}

function prepare(
  workspace: Workspace,
  typed: string,
  options: PlanOptions,
): { mode: Mode; subject: Subject } {
  const { mode = "reasoned", by, notes } = options;
  if (!MODES.includes(mode)) {
    throw new TaskHelperError("input", `"${mode}" is not a mode.`, "Use simple or reasoned.");
  }
  const goal = checkedText("goal", typed);
  const today = workspace.today();
  const deadline = by === undefined ? datesIn(goal, today).deadline : readDay(by, today);
  if (deadline) announce(deadline, options);
  const history = historyForBrief(workspace, today, options);
  return { mode, subject: { goal, deadline, notes, history } };
}

/** How to revise a plan. */
export interface ReviseOptions extends BriefOptions {
  /** What has happened, or what should change. */
  note?: string | undefined;
  /** A new deadline, as a person types it, or `none`. */
  by?: string | undefined;
  /** Sees what would change, and says whether to go ahead. Without it the revision is applied. */
  approve?: ((preview: Revision) => Promise<boolean>) | undefined;
}

export interface Revision extends Scheduled {
  differences: Difference[];
  applied: boolean;
  /** What the request cost. */
  spent?: Pick<Plan, "model" | "usage">;
}

/** Replans a plan's open work. No lock is held while the model or the user thinks. */
export async function revisePlan(
  workspace: Workspace,
  id: number,
  options: ReviseOptions,
): Promise<Revision> {
  const { history: store } = workspace.stores;
  const today = workspace.today();
  const note = options.note === undefined ? undefined : checkedText("note", options.note);
  const by = newDeadline(options, today);
  const history = historyForBrief(workspace, today, options);
  const base = history.get(id);
  const others = history.current().filter((plan) => plan.id !== id);
  const model = await workspace.model(options);
  store.checkWritable();

  const subject = {
    goal: base.goal,
    deadline: by === null ? undefined : (by ?? base.deadline),
    history,
    revising: { id, note },
  };
  const { brief, used } = await briefFor(workspace, subject, model, options);
  const {
    model: answeredBy,
    usage,
    ...content
  } = await proposeRevision(brief, base, note, model, options);
  const proposal: Proposal = { ...content, deadline: by, today };
  const spent = { model: answeredBy, usage };

  const latest = readHistory(store, today).get(id);
  const scheduled = async (plan: Plan): Promise<Scheduled> => ({
    plan,
    agenda: await agendaOf(workspace, [...others, plan], options),
    used,
  });
  const next = revised(base, latest, proposal);
  const preview = {
    ...(await scheduled(next)),
    differences: differences(latest, next),
    applied: false,
    spent,
  };
  if (preview.differences.length === 0 || (await options.approve?.(preview)) === false) {
    return { ...preview, ...(await scheduled(latest)) };
  }
  const rework = (now: Plan): Plan => ({ ...revised(base, now, proposal), used: idsOf(used) });
  return { ...(await apply(workspace, id, rework, options)), spent, used };
}

function newDeadline({ by, ...options }: ReviseOptions, today: Day): Day | null | undefined {
  if (by === undefined) return undefined;
  return /^none$/i.test(by.trim()) ? null : announce(readDay(by, today), options);
}

export function undoRevision(
  workspace: Workspace,
  id: number,
  options: RunOptions,
): Promise<Revision> {
  return apply(workspace, id, undone, options);
}

async function apply(
  workspace: Workspace,
  id: number,
  rework: (plan: Plan) => Plan,
  options: RunOptions,
): Promise<Revision> {
  let found: Difference[] = [];
  const { history, agenda } = await change(workspace, options, ({ get }) => {
    const plan = rework(get(id));
    found = differences(get(id), plan);
    return [plan];
  });
  return { plan: history.get(id), agenda, differences: found, applied: true };
}
