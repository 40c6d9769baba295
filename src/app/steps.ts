import { TaskHelperError } from "../errors.ts";
import type { Edit } from "../plan/edit.ts";
import { prerequisitesOf, unblockedSteps } from "../plan/graph.ts";
import { isOpen, refOf, type Status, type Step } from "../plan/plan.ts";
import { readRanges, stepOf, stepsIn } from "../plan/refs.ts";
import type { Tick } from "../plan/tick.ts";
import { notify, type RunOptions } from "../progress.ts";
import type { Day } from "../time/day.ts";
import { type Agenda, readAgenda } from "./agenda.ts";
import { makeEdits, type Named, type Outcome } from "./change.ts";
import { minutesOf, wholeDayOf } from "./typed-fields.ts";
import type { Workspace } from "./workspace.ts";

/** How to tick steps off. On a routine, a tick is for one session. */
export interface TickOptions extends RunOptions {
  /** Marks them as skipped. */
  skip?: boolean | undefined;
  /** Opens them again. */
  undo?: boolean | undefined;
  /** The day it was done, as a person types it: today or earlier. A skipped session may be later. */
  on?: string | undefined;
  /** The time that one step really took, in all: `35`, or text such as `1h30`. */
  took?: number | string | undefined;
  /** Records a sitting of this length on one step, which stays open. */
  part?: number | string | undefined;
  /** Ends a routine for good. */
  end?: boolean | undefined;
}

export interface Ticks extends Outcome {
  /** For a routine, `status` is its session's. `changed` is false if that was so already. */
  ticks: (Named & { status: Status; changed: boolean })[];
  unblocked: Named[];
  /** Open steps that led only to an event which is now over. */
  needless: Named[];
}

/** Ticks steps, lists and ranges: all of them, or none if one does not exist. */
export async function tickSteps(
  workspace: Workspace,
  typed: string[],
  options: TickOptions,
): Promise<Ticks> {
  const ranges = readRanges(typed);
  const today = workspace.today();
  const tick = await readTick(options, today);
  const agenda =
    tick.status === "skipped" ? await readAgenda(workspace, { signal: options.signal }) : undefined;
  let named = new Map<string, Named>();
  const { before, ...outcome } = await makeEdits(workspace, options, ({ get }) => {
    const asked = ranges.flatMap((range) => {
      const plan = get(range.plan);
      // A range is for what is left in it: skipping 1.1-1.5 must not unsay that 1.2 was done.
      const isLeft = (step: Step): boolean =>
        range.first === range.last ||
        tick.status === "open" ||
        isOpen(step) ||
        step.status === tick.status;
      return stepsIn(plan, range)
        .filter(isLeft)
        .map((step) => ({ plan, step }));
    });
    named = new Map(asked.map((each) => [refOf(each.plan, each.step), each]));
    if (named.size > 1 && (tick.took ?? tick.part) !== undefined) {
      throw new TaskHelperError("input", "A time is for one step.", "Tick each by itself.");
    }
    return [...named.values()].map((each) => [each.plan.id, editFor(each, tick, today, agenda)]);
  });

  const ticks = [...named.values()].map((each) => {
    const plan = outcome.plans.find(({ id }) => id === each.plan.id)!;
    const step = stepOf(plan, each.step.id);
    const changed = outcome.changes.some((change) => change.step === step);
    return { plan, step, changed, status: step.repeat ? tick.status : step.status };
  });
  const unblocked = outcome.plans.flatMap((plan, at) => {
    const already = new Set(unblockedSteps(before[at]!.steps ?? []).map(({ id }) => id));
    const freed = tick.status === "open" ? [] : unblockedSteps(plan.steps ?? []);
    return freed.filter(({ id }) => !already.has(id)).map((step) => ({ plan, step }));
  });
  return { ...outcome, ticks, unblocked, needless: lookBack(ticks, outcome.agenda, options) };
}

async function readTick(options: TickOptions, today: Day): Promise<Tick> {
  const { skip, undo, on, took, part, end } = options;
  const finished = skip ? "skipped" : "done";
  const status = undo ? "open" : finished;
  const hasTime = (took ?? part) !== undefined;
  if ((hasTime && status !== "done") || (part !== undefined && (took !== undefined || end))) {
    const hint = "A time is either a sitting or the whole, of work that was done.";
    throw new TaskHelperError("input", "Those options do not go together.", hint);
  }
  const direction = status === "done" ? "past" : "any";
  return {
    status,
    day: on === undefined ? today : await wholeDayOf(on, today, { direction }),
    isDated: on !== undefined,
    took: took === undefined ? undefined : minutesOf(took),
    part: part === undefined ? undefined : minutesOf(part),
    end,
  };
}

function editFor({ plan, step }: Named, tick: Tick, today: Day, agenda?: Agenda): Edit {
  const edit = { ...tick, kind: "tick", step: step.id } as const;
  // An event is often ticked days later, and must not use up the time of that day.
  const isOver = step.on !== undefined && step.on < today && tick.part === undefined;
  if (isOver && tick.status === "done" && !tick.isDated) return { ...edit, day: step.on! };
  if (!step.repeat || tick.end) return { ...edit, day: tick.day > today ? today : tick.day };
  if (tick.isDated || tick.status === "open") return edit;
  const next = agenda?.slotsOf(refOf(plan, step))[0]?.date;
  const lastDay = step.repeat.until ?? plan.deadline ?? today;
  const isMadeUp = step.sessions?.some(({ movedTo = "" }) => movedTo >= today);
  // A skip is for the session that is next. Once there are none, the routine itself is ticked.
  return { ...edit, day: next ?? today, end: lastDay < today && !isMadeUp };
}

/** Says which open steps a tick passed over, and returns those that only led to a ticked event. */
function lookBack(ticks: Ticks["ticks"], agenda: Agenda, options: RunOptions): Named[] {
  const seen = new Set<Step>();
  const finished = ticks.filter(({ step, changed }) => changed && !isOpen(step));
  return finished.flatMap(({ plan, step }) => {
    const earlier = prerequisitesOf(step, plan.steps!);
    const open = plan.steps!.filter(
      (each) => isOpen(each) && earlier.has(each.id) && !seen.has(each),
    );
    for (const each of open) seen.add(each);
    const needless = open.filter((each) => agenda.isNeedless(refOf(plan, each)));
    const passed = open.filter((each) => !each.repeat && !needless.includes(each));
    if (passed[0] && step.status === "done") {
      const refs = passed.map((each) => refOf(plan, each));
      notify(options, "outOfOrder", refOf(plan, step), refs, passed[0].title);
    }
    return needless.map((each) => ({ plan, step: each }));
  });
}
