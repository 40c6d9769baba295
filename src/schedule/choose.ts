// Which task a day takes next, and how much of it.
import type { Plan } from "../plan/plan.ts";
import type { Diary, Gap } from "./diary.ts";
import type { Demand, Sitting } from "./pacing.ts";
import { type Starts, type Target, WHOLE_DAY_SEARCH } from "./targets.ts";
import { ALWAYS, dateOf, isOn, NEVER, type Task } from "./tasks.ts";

/** A shorter piece of a long step is not worth sitting down for. */
export const SHORTEST_PIECE = 30;
const SHORTEST_REMAINDER = 15;
/** From this many days after it was made, a plan's start comes before others' margins. */
const DAYS_TO_START = 3;
const DAYS_OF_NEGLECT = 5;
/** A begun step with no more than this left is not put aside. */
const NEARLY_FINISHED = 180;
/** How many of a plan's steps are tried for a gap. It keeps a very wide plan quick. */
const STEPS_A_PLAN = 12;

/** How the days are filled. The first approach tried is the relaxed one. */
export interface Approach {
  /** Work that is due by this day is done as soon as it can be. */
  hurryUntil: number;
  /** Lets hurried work be cut to fill any gap of this many minutes. */
  scraps?: number;
  /** Plans that will be late anyway, and give way to those that need not be. */
  yielding: ReadonlySet<Plan>;
  /** Replaces the urgency of tasks' targets. */
  urgencies?: ReadonlyMap<Task, number> | undefined;
}

/** A task while the days are being filled. */
export interface Job {
  task: Task;
  target: Target;
  starts: Starts;
  urgency: number;
  lane: Lane;
  demand: Demand | undefined;
  left: number;
  /** How many prerequisites are unfinished. */
  waiting: number;
  /** The first day that its prerequisites allow, and the first minute of that day. */
  ready: number;
  readyAt: number;
  /** The day that it is finished, or NEVER. */
  end: number;
  /** Minutes of it that are done after it is due, or beyond the free time of its event's day. */
  short: number;
}

/** One plan's jobs. */
export interface Lane {
  start: number;
  /** Those that wait for no other step, the most urgent first. */
  ready: Job[];
  /** Those with an aim, in its order. */
  dated: Job[];
  last: Sitting;
  restsUntil: number;
}

export interface Today {
  day: number;
  gaps: Gap[];
  pressedUntil: number;
  /** How much a plan with no date may have, after its first step. */
  share: number;
  approach: Approach;
  diary: Diary;
}

export interface Choice {
  job: Job;
  claim: number;
  gap: Gap;
  minutes: number;
}

/** Why a job should have time today, the strongest reason first. */
const CLAIM = { must: 0, behind: 1, prompt: 2, pressed: 3, late: 4, timely: 5, paced: 6, spare: 7 };

/** The job with the best claim among those that fit. */
export function choose(lanes: Lane[], today: Today): Choice | undefined {
  let best: Choice | undefined;
  for (const lane of lanes) {
    let seen = 0;
    for (const job of lane.ready) {
      const claim = claimOf(job, today);
      if (claim === undefined) continue;
      if (++seen > STEPS_A_PLAN) break;
      if (best && compare(job, claim, best) > 0) continue;
      const fit = fitOf(job, today);
      if (fit) best = { job, claim, gap: fit.gap, minutes: fit.minutes };
    }
  }
  return best;
}

export const isAllowed = ({ ready, task }: Job, day: number): boolean =>
  ready <= day && task.earliest <= day && isOn(task.weekdays, day);

const isBegun = ({ task, left }: Job): boolean =>
  left < task.minutes || task.step.took !== undefined;

const isHurried = ({ task }: Job, { day, approach }: Today): boolean =>
  day <= task.due && task.due <= approach.hurryUntil && !approach.yielding.has(task.plan);

export function claimOf(job: Job, today: Today): number | undefined {
  const { task, target, starts, lane } = job;
  const { day } = today;
  if (!isAllowed(job, day)) return undefined;
  if (isHurried(job, today)) return CLAIM.must;
  if (task.due !== NEVER && today.approach.yielding.has(task.plan)) return CLAIM.late;
  // A step before a wait is overdue while its plan's date is still to come.
  if (day > task.due) return day <= dateOf(task) ? CLAIM.behind : CLAIM.late;
  if (day >= starts.lastChance) return CLAIM.must;
  if (target.timing === "late") return day >= starts.startBy ? CLAIM.pressed : undefined;
  const isUnstarted = lane.last.day === ALWAYS;
  const isOwedAStart = isUnstarted && day >= lane.start + DAYS_TO_START;
  if (isOwedAStart || target.timing === "prompt") return CLAIM.prompt;
  if (day >= starts.startBy || target.aim <= today.pressedUntil) return CLAIM.pressed;
  if (isUnstarted) return CLAIM.timely;
  if (target.aim === NEVER) {
    if (day >= lane.last.day + DAYS_OF_NEGLECT) return CLAIM.timely;
    const hasHadEnough = lane.last.day === day && lane.last.minutes + job.left > today.share;
    return hasHadEnough ? undefined : CLAIM.spare;
  }
  if (day < lane.restsUntil && !(isBegun(job) && job.left <= NEARLY_FINISHED)) return undefined;
  // A long step takes the long day, and leaves the short ones to steps that fit them.
  return fitsWhole(job, day + 1, day + 2, today.diary) ? CLAIM.paced : CLAIM.timely;
}

/** Urgent work goes by its date. The rest takes turns. */
function compare(job: Job, claim: number, best: Choice): number {
  if (claim !== best.claim) return claim - best.claim;
  const other = best.job;
  const byDate =
    claim <= CLAIM.late ? job.urgency - other.urgency : job.target.aim - other.target.aim;
  return (
    byDate ||
    job.lane.last.day - other.lane.last.day ||
    job.lane.last.minutes - other.lane.last.minutes ||
    job.task.index - other.task.index
  );
}

/** The whole job if a gap holds it, or a piece if no day in time does. */
function fitOf(job: Job, today: Today): { gap: Gap; minutes: number } | undefined {
  const { task, target, left } = job;
  const { day, gaps, diary, approach } = today;
  const scraps = isHurried(job, today) ? approach.scraps : undefined;
  let [widest, room] = [gaps[0], 0];
  for (const gap of gaps) {
    const usable = usableOf(gap, job, day);
    if (usable >= left) return { gap, minutes: left };
    if (scraps && usable >= scraps) return { gap, minutes: usable };
    if (usable > room) [widest, room] = [gap, usable];
  }
  if (!widest || room === 0 || scraps) return undefined;
  // A plan that will be late anyway gets work every day, but keeps its short steps whole.
  const isContent = job.lane.last.day === day && task.minutes <= 2 * SHORTEST_PIECE;
  const isPatient = day > task.due || (day > job.starts.lastChance && isContent);
  const inTime = isPatient ? NEVER : target.wholeBy;
  const lastDay = Math.min(inTime, day + (isBegun(job) ? 1 : WHOLE_DAY_SEARCH));
  if (fitsWhole(job, day + 1, lastDay, diary)) return undefined;
  if (room < SHORTEST_PIECE && hasLongerGap(job, room, today)) return undefined;
  const spared = Math.min(room, left - SHORTEST_REMAINDER);
  return { gap: widest, minutes: spared >= SHORTEST_PIECE ? spared : room };
}

/** The part of a gap that lies after the job's prerequisites and before its event. */
function usableOf(gap: Gap, { task: { event }, ready, readyAt }: Job, day: number): number {
  if (gap.isTimed && ready === day && gap.start < readyAt) return 0;
  const end = event?.fixed === day ? (event.at ?? NEVER) : NEVER;
  return Math.max(Math.min(gap.minutes, end - gap.start), 0);
}

function fitsWhole({ task, left }: Job, from: number, to: number, { roomOn }: Diary): boolean {
  for (let day = from; day <= to; day++) {
    if (isOn(task.weekdays, day) && roomOn(day).longest >= left) return true;
  }
  return false;
}

/** Someone with ten minutes a day has to work in pieces of ten minutes. */
function hasLongerGap(job: Job, room: number, { day, diary }: Today): boolean {
  return fitsWhole({ ...job, left: Math.min(room * 2, SHORTEST_PIECE) }, day + 1, day + 7, diary);
}
