// What every change to plans shares: the write, and an account of what it did to the dates.
import { readAvailability, usualWeek } from "../history/availability.ts";
import { changePlans, type History } from "../history/plans.ts";
import { type Change, changesBetween, summarise } from "../plan/changes.ts";
import { applyEdit, type Edit } from "../plan/edit.ts";
import { INBOX, isOpen, type Plan, refOf, type Step } from "../plan/plan.ts";
import { stepOf } from "../plan/refs.ts";
import type { RunOptions } from "../progress.ts";
import type { Trouble } from "../schedule/schedule.ts";
import type { Day } from "../time/day.ts";
import { type Agenda, agendaOf } from "./agenda.ts";
import type { Workspace } from "./workspace.ts";

export interface Named {
  plan: Plan;
  step: Step;
}

/** What a change did to the dates of all plans. */
export interface Effects {
  /** The change itself, in one line. */
  summary: string;
  agenda: Agenda;
  /** Steps that now begin on another day. */
  shifts: (Named & { was: Day; date: Day })[];
  /** Plans that now end on another day. */
  ends: { plan: Plan; was: Day; date: Day }[];
  /** Those that the change caused or made worse, or that a new date did not mend. */
  troubles: Trouble[];
}

export interface Outcome extends Effects {
  /** The plans that were named, as they are now. */
  plans: Plan[];
  changes: Change[];
}

export type StepOutcome = Outcome & Named;

/** Changes plans, and returns the history and the schedule as they then are. */
export async function change(
  workspace: Workspace,
  options: RunOptions,
  edit: (history: History) => Plan[],
): Promise<{ history: History; agenda: Agenda }> {
  checkFreeTime(workspace);
  const history = await changePlans(workspace.stores.history, edit, workspace.today(), options);
  return { history, agenda: await agendaOf(workspace, history.current(), options) };
}

/** Called before a write, so that damage there is not reported after a change that did succeed. */
export function checkFreeTime({ stores }: Workspace): void {
  usualWeek(stores.freeTime, readAvailability(stores.freeTime));
}

/** Makes all the edits that `choose` returns, or none. It sees the plans under the lock. */
export async function makeEdits(
  workspace: Workspace,
  options: RunOptions,
  choose: (history: History) => [plan: number, edit: Edit][],
): Promise<Outcome & { before: Plan[] }> {
  const today = workspace.today();
  let before: Plan[] = [];
  const { history, agenda } = await change(workspace, options, (stored) => {
    const edited = new Map<number, Plan>();
    for (const [id, edit] of choose(stored)) {
      edited.set(id, applyEdit(edited.get(id) ?? stored.get(id), edit, today));
    }
    before = [...edited.keys()].map(stored.get);
    return [...edited.values()];
  });
  const plans = before.map(({ id }) => history.get(id));
  return { ...outcomeOf(agenda, before, plans), before };
}

export async function editOne(
  workspace: Workspace,
  ref: { plan: number; step: number },
  options: RunOptions,
  editOf: (plan: Plan) => Edit,
): Promise<StepOutcome> {
  const outcome = await makeEdits(workspace, options, ({ get }) => [
    [ref.plan, editOf(get(ref.plan))],
  ]);
  const plan = outcome.plans[0]!;
  return { ...outcome, plan, step: stepOf(plan, ref.step) };
}

/** `plans` were `before`. One that is not among those is new. */
export function outcomeOf(agenda: Agenda, before: Plan[], plans: Plan[]): Outcome {
  const earlier = (plan: Plan): Plan | undefined => before.find(({ id }) => id === plan.id);
  const changes = plans.flatMap((plan) => changesBetween(earlier(plan), plan, agenda.today));
  const others = agenda.plans.filter((plan) => !plans.some(({ id }) => id === plan.id));
  const was = agenda.reschedule([...others, ...before].toSorted((a, b) => a.id - b.id));
  return { ...effectsOf(summarise(changes), was, agenda), plans, changes };
}

export function effectsOf(summary: string, earlier: Agenda, agenda: Agenda): Effects {
  const effects: Effects = { summary, agenda, shifts: [], ends: [], troubles: [] };
  const oldPlans = new Map(earlier.plans.map((plan) => [plan.id, plan]));
  for (const plan of agenda.plans) {
    for (const step of oneOffs(plan)) {
      const [was, date] = [earlier, agenda].map((each) => each.slotsOf(refOf(plan, step))[0]?.date);
      if (was && date && was !== date) effects.shifts.push({ plan, step, was, date });
    }
    // The Inbox is a list of odd jobs, so its end is no news.
    if (plan.goal === INBOX) continue;
    const [was, date] = [lastDay(earlier, oldPlans.get(plan.id) ?? plan), lastDay(agenda, plan)];
    if (was && date && was !== date) effects.ends.push({ plan, was, date });
  }
  const known = new Map(earlier.troubles.map((trouble) => [trouble.plan.id, trouble]));
  effects.troubles = agenda.troubles.filter(({ plan, kind, date, days }) => {
    const was = known.get(plan.id);
    return was?.kind !== kind || was.date !== date || days > was.days;
  });
  return effects;
}

const oneOffs = ({ steps = [] }: Plan): Step[] =>
  steps.filter((step) => isOpen(step) && !step.repeat);

function lastDay(agenda: Agenda, plan: Plan): Day | undefined {
  const days = oneOffs(plan).flatMap(
    (step) => agenda.slotsOf(refOf(plan, step)).at(-1)?.date ?? [],
  );
  return days.toSorted().at(-1);
}
