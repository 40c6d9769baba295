// Fills the days from today, one after another.
import { type Approach, choose, claimOf, isAllowed, type Job, type Lane } from "./choose.ts";
import { book, type Diary, type Gap, take, totalOf } from "./diary.ts";
import { type Demand, pressedUntil, type RestRule, type Sitting } from "./pacing.ts";
import type { Rhythm } from "./routines.ts";
import type { Target } from "./targets.ts";
import { NEVER, type Setting, soonestEnd, startOf, type Task } from "./tasks.ts";

/** No day has time for more plans than this, so it looks no further down the list. */
const PLANS_A_DAY = 24;

/** All that does not depend on the approach. */
export interface Workload {
  /** The most urgent plan first. */
  plans: { tasks: Task[]; targets: Target[]; last: Sitting }[];
  rhythms: Map<Task, Rhythm>;
  diary: Diary;
  restAfter: RestRule;
  setting: Setting;
}

/** A task, or a part of one, on a day. */
export interface Piece {
  task: Task;
  day: number;
  minutes: number;
  at: number | undefined;
  isLast?: boolean | undefined;
}

export interface Placing {
  /** By the index of their tasks. */
  jobs: Job[];
  /** In the order to do them. Of a routine, only a session on the day that it is unblocked. */
  pieces: Piece[];
  begins: (routine: Task) => number;
}

export function place(workload: Workload, approach: Approach): Placing {
  const { diary, rhythms, restAfter, setting } = workload;
  const { jobs, lanes, demands } = jobsOf(workload, approach);
  const pieces: Piece[] = [];
  const beginnings = new Map<Task, number>();
  const begins = (task: Task): number => beginnings.get(task) ?? NEVER;
  const comingUp = new Map<number, Job[]>();
  let unplaced = jobs.filter(({ task }) => !task.step.repeat).length;
  let day = setting.today;
  let gaps: Gap[] | undefined;
  /** Finished jobs whose dependents have yet to be told. A queue, since chains can be long. */
  const finished: [job: Job, endsAt: number][] = [];

  const work = (job: Job, minutes: number, at: number | undefined, on = day): void => {
    const { task, lane } = job;
    pieces.push({ task, day: on, minutes, at, isLast: minutes === job.left });
    job.left -= minutes;
    if (job.left > 0) job.starts = job.target.startsFor(job.left);
    if (job.demand) job.demand.left -= minutes;
    if (on > task.due) job.short += minutes;
    if (!task.step.on) {
      lane.last = { day, minutes: minutes + (lane.last.day === day ? lane.last.minutes : 0) };
      lane.restsUntil = restAfter(lane.last, lane.dated);
    }
    if (job.left > 0) return;
    unplaced--;
    job.end = day;
    if (task.fixed === NEVER) lane.ready.splice(lane.ready.indexOf(job), 1);
    const inherited = job.ready === day ? job.readyAt : 0;
    finished.push([job, at === undefined || on < day ? inherited : at + minutes]);
  };
  const begin = (job: Job): void => {
    const { task } = job;
    // Today's sessions are booked already, so this one is there only if it still fits.
    const isBooked = gaps !== undefined && job.ready <= day;
    beginnings.set(task, isBooked ? day + 1 : job.ready);
    const fits = isBooked && task.at === undefined && gaps!.some((gap) => gap.minutes >= job.left);
    const rhythm = rhythms.get(task)!;
    if (fits && diary.hasSession(rhythm, day, day) && !diary.hasSession(rhythm, day, NEVER)) {
      pieces.push({ task, day, minutes: job.left, at: book(gaps!, task) });
    }
    job.end = job.ready;
    finished.push([job, 0]);
  };
  const release = (job: Job): void => {
    const { fixed, step, at } = job.task;
    const happens = Math.max(fixed, job.ready);
    if (step.repeat) begin(job);
    else if (fixed === NEVER) enqueue(job);
    else if (happens <= day) work(job, job.left, at, fixed);
    else if (!comingUp.get(happens)?.push(job)) comingUp.set(happens, [job]);
  };
  const settle = (): void => {
    for (const [{ task, end }, endsAt] of finished) {
      for (const { task: after, wait } of task.leadsTo) {
        const next = jobs[after.index]!;
        const ready = (task.step.repeat ? endOfRoutine(task, after, end) : end) + wait;
        if (ready > next.ready) [next.ready, next.readyAt] = [ready, 0];
        if (ready === next.ready && wait === 0) next.readyAt = Math.max(next.readyAt, endsAt);
        if (--next.waiting === 0) release(next);
      }
    }
    finished.length = 0;
  };
  const fill = (free: Gap[]): void => {
    const today = {
      day,
      gaps: free,
      approach,
      diary,
      pressedUntil: pressedUntil(day, demands, diary),
      share: NEVER,
    };
    // Work with no date fills a day that it has to itself, and otherwise leaves some slack.
    const half = setting.freeOn(day) / 2;
    if (diary.hasCommitments(day, begins)) today.share = half;
    const contenders: Lane[] = [];
    for (const lane of lanes) {
      if (contenders.length === PLANS_A_DAY) break;
      if (lane.ready.some((job) => claimOf(job, today) !== undefined)) contenders.push(lane);
    }
    let first: Lane | undefined;
    for (let next = choose(contenders, today); next; next = choose(contenders, today)) {
      first ??= next.job.lane;
      if (next.job.lane !== first) today.share = half;
      work(next.job, next.minutes, take(next.gap, next.minutes));
      settle();
      if (totalOf(free) === 0) break;
    }
  };
  /** What an event still needs is done on its day, whether there is time or not. */
  const cram = ({ index }: Task): void => {
    const { lane } = jobs[index]!;
    const isNeeded = (job: Job): boolean => job.task.event?.fixed === day && isAllowed(job, day);
    for (let job = lane.ready.find(isNeeded); job; job = lane.ready.find(isNeeded)) {
      if (day <= job.task.due) job.short += job.left;
      work(job, job.left, undefined);
      settle();
    }
  };

  for (const job of jobs) if (job.task.needs.length === 0) release(job);
  for (; day <= setting.horizon; day++) {
    if (unplaced === 0) break;
    gaps = undefined;
    for (const job of comingUp.get(day) ?? []) release(job);
    settle();
    if (lanes.some(({ ready }) => ready.length > 0)) gaps = diary.open(day, begins);
    if (gaps && totalOf(gaps) > 0) fill(gaps);
    diary.fixedOn(day).forEach(cram);
  }
  settle();
  for (const { task, left } of jobs) {
    if (task.fixed === NEVER || jobs[task.index]!.end !== NEVER) continue;
    pieces.push({ task, day: task.fixed, minutes: left, at: task.at });
  }
  return { jobs, pieces, begins };
}

function enqueue(job: Job): void {
  const { ready } = job.lane;
  ready.splice(ready.findLastIndex(({ urgency }) => urgency <= job.urgency) + 1, 0, job);
}

const endOfRoutine = (routine: Task, next: Task, begins: number): number =>
  Math.max(soonestEnd(routine, next), begins);

function jobsOf(
  { plans, restAfter, setting }: Workload,
  { yielding, urgencies }: Approach,
): { jobs: Job[]; lanes: Lane[]; demands: Demand[] } {
  const jobs: Job[] = Array.from({
    length: plans.reduce((sum, { tasks }) => sum + tasks.length, 0),
  });
  const demands = new Map<string, Demand>();
  const demandOf = ({ due, minutes }: Task, { aim }: Target): Demand => {
    const demand = demands.get(`${aim} ${due}`) ?? { aim, due, left: 0 };
    demands.set(`${aim} ${due}`, demand);
    demand.left += minutes;
    return demand;
  };
  const lanes = plans.map(({ tasks, targets, last }) => {
    const { plan } = tasks[0]!;
    const lane: Lane = { start: startOf(plan, setting), ready: [], dated: [], last, restsUntil: 0 };
    for (const [at, task] of tasks.entries()) {
      const target = targets[at]!;
      const isDated = target.aim !== NEVER && task.fixed === NEVER;
      const job: Job = {
        task,
        target,
        starts: target.starts,
        urgency: urgencies?.get(task) ?? target.urgency,
        lane,
        demand: isDated && !yielding.has(plan) ? demandOf(task, target) : undefined,
        left: task.minutes,
        waiting: task.needs.length,
        ready: task.waitsUntil,
        readyAt: 0,
        end: NEVER,
        short: 0,
      };
      jobs[task.index] = job;
      if (isDated) lane.dated.push(job);
    }
    lane.dated.sort((a, b) => a.target.aim - b.target.aim);
    lane.restsUntil = restAfter(last, lane.dated);
    return lane;
  });
  return { jobs, lanes, demands: [...demands.values()].toSorted((a, b) => a.aim - b.aim) };
}
