// Finds a way to meet every date that can be met, giving up as little comfort as it must.
import type { Plan } from "../plan/plan.ts";
import type { Approach, Job } from "./choose.ts";
import { place, type Placing, type Workload } from "./place.ts";
import { ALWAYS, NEVER, type Task } from "./tasks.ts";

/** How many tasks may be placed in all, over every attempt. It keeps a huge workload quick. */
const EFFORT = 6000;
/** The smallest gaps worth filling when a date is at stake, and when nothing else will do. */
const SCRAPS = [15, 5];
const REORDERINGS = 6;
const PLANS_TO_YIELD = 3;

export interface Attempt extends Placing {
  /** The jobs that miss their dates, by plan. */
  late: Map<Plan, Job[]>;
  short: number;
}

export const isBetter = (a: Attempt, b: Attempt): boolean =>
  (a.late.size - b.late.size || a.short - b.short) < 0;

export function search(workload: Workload): Attempt {
  let effort = EFFORT;
  const attempt = (approach: Approach): Attempt => {
    const placing = place(workload, approach);
    effort -= placing.jobs.length;
    return judged(placing, workload.setting.horizon);
  };
  /** The last date that is missed and that hurrying could still save. */
  const atStake = ({ late }: Attempt, yielding: ReadonlySet<Plan>): number =>
    [...late]
      .flatMap(([plan, jobs]) => (yielding.has(plan) ? [] : jobs))
      .reduce((day, { task }) => Math.max(day, task.due), ALWAYS);

  const bestWith = (yielding: ReadonlySet<Plan>): Attempt => {
    let best = attempt({ hurryUntil: ALWAYS, yielding });
    let [latest, hurryUntil] = [best, ALWAYS];
    const headStarts = new Map<Task, number>();
    const tries = [undefined, undefined, ...SCRAPS, ...Array<number>(REORDERINGS).fill(SCRAPS[1]!)];
    for (const [round, scraps] of tries.entries()) {
      if (effort < 0 || atStake(best, yielding) < workload.setting.today) break;
      hurryUntil = Math.max(hurryUntil, atStake(latest, yielding));
      if (round === 1 || round > 3) moveUp(latest, headStarts);
      if (round === 2) headStarts.clear();
      latest = attempt({ hurryUntil, yielding, scraps, headStarts });
      if (isBetter(latest, best)) best = latest;
    }
    return best;
  };

  // One hopeless plan can make others late too. Those with the most work give way first.
  let [best, yielding] = [bestWith(new Set()), new Set<Plan>()];
  for (const plan of heaviestFirst(best, workload).slice(0, PLANS_TO_YIELD)) {
    if (effort < 0 || best.late.size <= yielding.size + 1) break;
    const more = new Set([...yielding, plan]);
    const tried = bestWith(more);
    if (tried.late.size < best.late.size) [best, yielding] = [tried, more];
  }
  return best;
}

function judged(placing: Placing, horizon: number): Attempt {
  const late = new Map<Plan, Job[]>();
  let short = 0;
  for (const job of placing.jobs) {
    const { plan, due, step } = job.task;
    if (step.repeat || due > horizon) continue;
    if (job.end === NEVER && job.task.fixed === NEVER) job.short += job.left;
    const isLate = step.on ? job.ready > due || job.end === NEVER : job.end > due;
    if (!isLate && job.short === 0) continue;
    short += job.short;
    if (!late.get(plan)?.push(job)) late.set(plan, [job]);
  }
  return { ...placing, late, short };
}

/** Gives what was late, and all that it needs, a day's head start in the next attempt. */
function moveUp({ late }: Attempt, headStarts: Map<Task, number>): void {
  const tasks = new Set([...late.values()].flat().map(({ task }) => task));
  for (const task of tasks) {
    headStarts.set(task, (headStarts.get(task) ?? 0) * 2 + 1);
    for (const link of task.needs) tasks.add(link.task);
  }
}

function heaviestFirst({ late }: Attempt, { plans }: Workload): Plan[] {
  return plans
    .filter(({ tasks }) => late.has(tasks[0]!.plan))
    .map(({ tasks }) => ({
      plan: tasks[0]!.plan,
      work: tasks.reduce((sum, { minutes, step }) => sum + (step.on ? 0 : minutes), 0),
    }))
    .toSorted((a, b) => b.work - a.work)
    .map(({ plan }) => plan);
}
