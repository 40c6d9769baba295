// Finds a way to meet every date that can be met, giving up as little comfort as it must.
import type { Plan } from "../plan/plan.ts";
import { MINUTES_PER_DAY } from "../time/week.ts";
import { type Approach, type Job, SHORTEST_PIECE } from "./choose.ts";
import { place, type Placing, type Workload } from "./place.ts";
import { ALWAYS, EVERY_DAY, isOn, NEVER, type Task } from "./tasks.ts";

/** How many tasks may be placed in all, over every attempt. It keeps a huge workload quick. */
const EFFORT = 6000;
/**
 * The attempts after the relaxed one. `scraps` is as in an approach. One with a `lead` takes its
 * order from the attempt before, and brings steps that only some weekdays allow that many days on.
 */
const ATTEMPTS: { scraps?: number; lead?: number }[] = [
  {},
  { lead: 0 },
  { scraps: SHORTEST_PIECE },
  { scraps: 15 },
  { scraps: 15, lead: 0 },
  { scraps: 5 },
  ...[0, 0, 3, 7, 14].map((lead) => ({ scraps: 5, lead })),
];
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
    for (const { scraps, lead } of ATTEMPTS) {
      if (effort < 0 || atStake(best, yielding) < workload.setting.today) break;
      hurryUntil = Math.max(hurryUntil, atStake(latest, yielding));
      const approach: Approach = { hurryUntil, yielding, scraps };
      if (lead !== undefined)
        approach.urgencies = packedBackwards(latest, approach, lead, workload);
      latest = attempt(approach);
      // Pieces too short to sit down for are worth it only if they save a date.
      const isBitty = (scraps ?? Infinity) < SHORTEST_PIECE;
      if (isBitty ? latest.late.size < best.late.size : isBetter(latest, best)) best = latest;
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

/**
 * Packs the hurried work against its dates, in the order that an attempt finished it. Where each
 * task then ends is a better urgency than its target's, which ignores all other work.
 */
function packedBackwards(
  { pieces }: Attempt,
  { hurryUntil, yielding }: Approach,
  lead: number,
  { diary, setting }: Workload,
): Map<Task, number> {
  const taken = new Map<number, number>();
  const [starts, ends] = [new Map<Task, number>(), new Map<Task, number>()];
  for (const { task, isLast } of pieces.toReversed()) {
    if (!isLast || task.fixed !== NEVER || task.due > hurryUntil || yielding.has(task.plan))
      continue;
    let day = task.leadsTo.reduce(
      (last, { task: next, wait }) => Math.min(last, (starts.get(next) ?? NEVER) - wait),
      task.due,
    );
    if (task.weekdays !== EVERY_DAY) day -= lead;
    for (let left = task.minutes; ; day--) {
      const used = taken.get(day) ?? 0;
      // What does not fit piles up on the days before today, and so comes first.
      const all = day < setting.today ? MINUTES_PER_DAY : diary.roomOn(day).total;
      const minutes = isOn(task.weekdays, day) ? Math.min(all - used, left) : 0;
      if (minutes > 0 && !ends.has(task)) ends.set(task, day - used / (MINUTES_PER_DAY + 1));
      taken.set(day, used + minutes);
      left -= minutes;
      if (left <= 0) break;
    }
    starts.set(task, day);
  }
  return ends;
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
