import { TaskHelperError } from "../errors.ts";
import { readAvailability, usualWeek } from "../history/availability.ts";
import { changePlans, type History } from "../history/plans.ts";
import { readRef, stepOf, withPartDone, withStep } from "../plan/edit.ts";
import { unblockedSteps } from "../plan/graph.ts";
import { isOpen, type Plan, type Status, type Step } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import { checkedText, oneLine } from "../text.ts";
import type { Day } from "../time/day.ts";
import { type Agenda, agendaOf, type Scheduled } from "./agenda.ts";
import type { Workspace } from "./workspace.ts";

const LONGEST_STEP_MINUTES = 100 * 60;

export interface Ticks {
  /** `changed` is false for a step that already had that status. */
  ticks: { plan: Plan; step: Step; changed: boolean }[];
  unblocked: { plan: Plan; step: Step }[];
  agenda: Agenda;
}

/** Sets the status of steps: of all of them, or of none if one does not exist. */
export async function setStatus(
  workspace: Workspace,
  typed: string[],
  status: Status,
  options: RunOptions,
): Promise<Ticks> {
  const refs = [
    ...new Map(typed.map(readRef).map((ref) => [`${ref.plan}.${ref.step}`, ref])).values(),
  ];
  const finishedOn = status === "open" ? undefined : workspace.today();
  const before = new Map<number, Plan>();
  const tick = (step: Step): Step =>
    step.status === status ? step : { ...step, status, finishedOn };
  const { history, agenda } = await change(workspace, options, ({ get }) => {
    for (const { plan } of refs) before.set(plan, get(plan));
    return [...before.values()].map((plan) =>
      refs
        .filter((ref) => ref.plan === plan.id)
        .reduce((each, ref) => withStep(each, ref.step, tick), plan),
    );
  });

  const ticks = refs.map((ref) => {
    const plan = history.get(ref.plan);
    const changed = stepOf(before.get(ref.plan)!, ref.step).status !== status;
    return { plan, step: stepOf(plan, ref.step), changed };
  });
  const unblocked = [...before.values()].flatMap(({ id, steps = [] }) => {
    const already = new Set(unblockedSteps(steps).map((step) => step.id));
    const plan = history.get(id);
    const freed = status === "open" ? [] : unblockedSteps(plan.steps ?? []);
    return freed.filter((step) => !already.has(step.id)).map((step) => ({ plan, step }));
  });
  return { ticks, unblocked, agenda };
}

/** Records some minutes of work on a step. As many as it has left finish it. */
export async function finishPart(
  workspace: Workspace,
  typed: string,
  minutes: number,
  options: RunOptions,
): Promise<Ticks> {
  const ref = readRef(typed);
  checkMinutes(minutes);
  let isPart = false;
  const { history, agenda } = await change(workspace, options, ({ get }) => {
    const plan = get(ref.plan);
    const step = stepOf(plan, ref.step);
    isPart = isOpen(step) && minutes < step.minutes;
    return isPart ? [withPartDone(plan, step, minutes, workspace.today())] : [];
  });
  if (!isPart) return setStatus(workspace, [typed], "done", options);
  const plan = history.get(ref.plan);
  const ticks = [{ plan, step: stepOf(plan, plan.lastStepId!), changed: true }];
  return { ticks, unblocked: [{ plan, step: stepOf(plan, ref.step) }], agenda };
}

/** `on: null` lets the schedule place the step again. */
export async function editStep(
  workspace: Workspace,
  typed: string,
  { title, minutes, on }: { title?: string; minutes?: number; on?: Day | null },
  options: RunOptions,
): Promise<Scheduled & { step: Step }> {
  const ref = readRef(typed);
  if (minutes !== undefined) checkMinutes(minutes);
  const fields = {
    ...(title !== undefined && { title: oneLine(checkedText("title", title, 300)) }),
    ...(minutes !== undefined && { minutes }),
    ...(on !== undefined && { on: on ?? undefined }),
  };
  const { history, agenda } = await change(workspace, options, ({ get }) => {
    const edit = (step: Step): Step => (step.id === ref.step ? { ...step, ...fields } : step);
    const { beforeRevision: before, ...plan } = withStep(get(ref.plan), ref.step, edit);
    // An edit is the user's own, so undoing a revision must not take it back.
    return [{ ...plan, beforeRevision: before && { ...before, steps: before.steps?.map(edit) } }];
  });
  const plan = history.get(ref.plan);
  return { plan, step: stepOf(plan, ref.step), agenda };
}

function checkMinutes(minutes: number): void {
  if (minutes >= 1 && minutes <= LONGEST_STEP_MINUTES) return;
  const message = `A step cannot take ${minutes} minutes.`;
  throw new TaskHelperError("input", message, "Give from 1m to 100h.");
}

export async function setArchived(
  workspace: Workspace,
  ids: number[],
  archived: boolean,
  options: RunOptions,
): Promise<Plan[]> {
  const unique = [...new Set(ids)];
  const { history } = await change(workspace, options, ({ get }) =>
    unique.map((id) => ({ ...get(id), archived: archived || undefined })),
  );
  return unique.map(history.get);
}

/** Changes plans, and returns the history and the schedule as they then are. */
export async function change(
  workspace: Workspace,
  options: RunOptions,
  edit: (history: History) => Plan[],
): Promise<{ history: History; agenda: Agenda }> {
  const today = workspace.today();
  // Read first, so that its damage is not reported after a change that did succeed.
  usualWeek(workspace.stores.freeTime, readAvailability(workspace.stores.freeTime));
  const history = await changePlans(workspace.stores.history, edit, today, options);
  return { history, agenda: await agendaOf(workspace, history.current(), options) };
}
