// When each task should be done, to leave a margin before its date, and when it must be.
import type { Plan, Step } from "../plan/plan.ts";
import { MINUTES_PER_DAY } from "../time/week.ts";
import { type Diary, totalOf } from "./diary.ts";
import { isOn, type Link, NEVER, numberOf, type Setting, startOf, type Task } from "./tasks.ts";

/** How far a step looks for a day that can hold it whole. Every weekday comes round in it twice. */
export const WHOLE_DAY_SEARCH = 14;
/** A step held to this few days before its date is done as soon as it may be. */
const JUST_BEFORE = 3;
/** What starts a wait this long is done early, since such waits overrun, and what ends it at once. */
const LONG_WAIT = 14;
/** Work towards a date is not left for longer, however far off that is. */
const LONGEST_REST = 14;
const LAST_MINUTE = { steps: 2, minutes: 60 };
/** A plan made this few days before its event leaves this much for the eve. */
const SHORT_NOTICE = { days: 7, minutes: 180 };

/** These depend on how much of a task is left. */
export interface Starts {
  /** The last day to begin it and still meet its aim and those of the steps after it. */
  startBy: number;
  /** The day of its last sitting if it begins then. */
  landsOn: number;
  /** The last day to begin it at all. */
  lastChance: number;
}

export interface Target {
  /** The day by which it should be finished. NEVER for work with no date. */
  aim: number;
  /** The last day to finish it if the steps after it are to be whole and in time. */
  wholeBy: number;
  /** The moment by which it must be finished, in days. */
  urgency: number;
  /** `prompt` is done as soon as it may be, and `late` no sooner than it should be. */
  timing: "paced" | "prompt" | "late";
  /** The most days that the plan may be left alone before this. */
  longestRest: number;
  starts: Starts;
  startsFor: (left: number) => Starts;
}

/** A moment counted backwards: a day, less the minutes at its end that later steps take. */
interface Mark {
  day: number;
  used: number;
}

const UNDATED: Mark = { day: NEVER, used: 0 };
const orderOf = ({ day, used }: Mark): number => day - used / (MINUTES_PER_DAY + 1);

const NO_STARTS: Starts = { startBy: NEVER, landsOn: NEVER, lastChance: NEVER };
const UNDATED_PACED: Target = {
  aim: NEVER,
  wholeBy: NEVER,
  urgency: NEVER,
  timing: "paced",
  longestRest: NEVER,
  starts: NO_STARTS,
  startsFor: () => NO_STARTS,
};
const UNDATED_PROMPT: Target = { ...UNDATED_PACED, timing: "prompt" };

const isRoutine = ({ task }: Link): boolean => task.step.repeat !== undefined;

/** A target for each of one plan's tasks. */
export function targetsOf(tasks: Task[], diary: Diary, setting: Setting): Target[] {
  const { plan, index: first } = tasks[0]!;
  const isExplicit = plan.steps!.some(({ daysBefore }) => daysBefore !== undefined);
  const lastMinute = isExplicit ? new Set<Step>() : lastMinuteSteps(plan, startOf(plan, setting));
  const events = new Set(plan.steps!.filter(({ on }) => on).map(({ id }) => id));
  const follows = ({ after }: Step): boolean => after.some((id) => events.has(id));
  if (tasks.every(({ due, leadsTo }) => due === NEVER && !leadsTo.some(isRoutine))) {
    return tasks.map(({ step }) => (step.from || follows(step) ? UNDATED_PROMPT : UNDATED_PACED));
  }
  const aims = aimsOf(tasks, lastMinute, setting).map((aim, at) =>
    withRoom(tasks[at]!, aim, diary, setting.today),
  );
  const dues = tasks.map(({ due }) => (due > setting.horizon ? NEVER : due));
  const soft = latestEnds(tasks, aims, true, diary, setting);
  const whole = latestEnds(tasks, dues, true, diary, setting);
  const hard = latestEnds(tasks, dues, false, diary, setting);
  return tasks.map((task) => {
    const { step, due, index } = task;
    const at = index - first;
    const isFollowUp = due === NEVER && follows(step);
    const hasWaited = (step.waitDays ?? 0) >= LONG_WAIT && aims[at] !== NEVER;
    const isJustBefore = (step.daysBefore ?? NEVER) <= JUST_BEFORE;
    const isPrompt = step.from || isFollowUp || hasWaited || isJustBefore;
    const otherwise = lastMinute.has(step) && aims[at] !== NEVER ? "late" : "paced";
    const startsFor = (left: number): Starts => {
      const inOne = wholeStart(task, left, soft[at]!, diary, setting);
      return {
        startBy: (inOne ?? splitStart(task, left, soft[at]!, diary, setting)).day,
        landsOn: (inOne ?? soft[at]!).day,
        lastChance: splitStart(task, left, hard[at]!, diary, setting).day,
      };
    };
    return {
      aim: aims[at]!,
      wholeBy: whole[at]!.day,
      urgency: orderOf(hard[at]!),
      timing: isPrompt ? "prompt" : otherwise,
      // Any step of a plan that does not say may be one that belongs near its event.
      longestRest: task.event && !isExplicit ? NEVER : LONGEST_REST,
      starts: startsFor(task.minutes),
      startsFor,
    };
  });
}

/**
 * A plan that never says what belongs just before an event still shows it by its order: the small
 * steps written last before one, such as packing an overnight bag, are left for its eve.
 * At short notice that is the later half of the steps, such as shopping and cooking for a dinner.
 */
function lastMinuteSteps({ steps = [] }: Plan, start: number): Set<Step> {
  const found = new Set<Step>();
  const ordinary = steps.filter(({ on, repeat }) => !on && !repeat);
  const usual = totalOf(ordinary) / ordinary.length;
  for (const [at, event] of steps.entries()) {
    if (!event.on) continue;
    const isSoon = numberOf(event.on, NEVER) - start <= SHORT_NOTICE.days;
    const first = isSoon ? Math.floor(at / 2) : at - LAST_MINUTE.steps;
    let total = 0;
    for (let back = at - 1; back >= Math.max(first, 1); back--) {
      const step = steps[back]!;
      total += step.minutes;
      const isSmall = step.minutes < usual && step.minutes <= LAST_MINUTE.minutes;
      const fits = isSoon ? total <= SHORT_NOTICE.minutes : isSmall;
      if (!fits || step.on || step.repeat) break;
      found.add(step);
    }
  }
  return found;
}

/** Each task's date less a margin, which grows with the length of the plan. */
function aimsOf(tasks: Task[], lastMinute: Set<Step>, setting: Setting): number[] {
  const { plan, index: first } = tasks[0]!;
  const start = startOf(plan, setting);
  const before = (date: number, share: number, most: number): number =>
    date > setting.horizon
      ? NEVER
      : date - Math.min(Math.max(Math.round((date - start) * share), 1), most);
  const deadline = numberOf(plan.deadline, NEVER);
  const aims = tasks.map(() => NEVER);
  /** The day by which each task wants its prerequisites done. */
  const wants = tasks.map(() => NEVER);
  for (const task of tasks.toReversed()) {
    const { step, event, due, earliest } = task;
    // What leads up to an event on the deadline keeps the event's shorter margin.
    let aim =
      due > deadline || (event && event.fixed <= deadline) ? NEVER : before(deadline, 1 / 8, 7);
    for (const { task: next, wait } of task.leadsTo) {
      const wanted = wants[next.index - first]!;
      if (wanted === NEVER) continue;
      const slack = wait >= LONG_WAIT ? Math.max(wanted - wait - start, 0) : 0;
      aim = Math.min(aim, wanted - wait - Math.floor(slack / 2));
    }
    const opens = step.from || step.daysBefore !== undefined ? earliest : NEVER;
    if (step.repeat) wants[task.index - first] = earliest - 1;
    else if (step.on) wants[task.index - first] = before(due, 1 / 15, 4);
    else wants[task.index - first] = aim === NEVER ? NEVER : Math.min(aim, opens);

    if (step.repeat || aim === NEVER) continue;
    const own = event && lastMinute.has(step) ? Math.min(event.fixed - 1, due) : aim;
    aims[task.index - first] = Math.min(Math.max(own, earliest), due, setting.horizon);
  }
  return aims;
}

/** A long step takes a day from its margin rather than come over a week early. */
function withRoom(
  { minutes, weekdays, due }: Task,
  aim: number,
  { roomOn }: Diary,
  today: number,
): number {
  if (aim === NEVER || aim < today) return aim;
  const fits = (day: number): boolean => isOn(weekdays, day) && roomOn(day).longest >= minutes;
  for (let day = aim; day > aim - 7 && day >= today; day--) if (fits(day)) return aim;
  for (let day = aim + 1; day < Math.min(due, aim + 7); day++) if (fits(day)) return day;
  return aim;
}

/** The latest that each task can end, were its chain of steps all there is to do. */
function latestEnds(
  tasks: Task[],
  limits: number[],
  keepWhole: boolean,
  diary: Diary,
  setting: Setting,
): Mark[] {
  const first = tasks[0]!.index;
  const [starts, ends] = [tasks.map(() => UNDATED), tasks.map(() => UNDATED)];
  for (let at = tasks.length - 1; at >= 0; at--) {
    const task = tasks[at]!;
    if (limits[at] === NEVER || task.fixed !== NEVER || task.step.repeat) continue;
    let end = { day: limits[at]!, used: 0 };
    for (const { task: next, wait } of task.leadsTo) {
      const start = starts[next.index - first]!;
      const mark = wait > 0 ? { day: start.day - wait, used: 0 } : start;
      if (orderOf(mark) < orderOf(end)) end = mark;
    }
    while (!isOn(task.weekdays, end.day)) end = { day: end.day - 1, used: 0 };
    const whole = keepWhole ? wholeStart(task, task.minutes, end, diary, setting) : undefined;
    starts[at] = whole ?? splitStart(task, task.minutes, end, diary, setting);
    ends[at] = end;
  }
  return ends;
}

function wholeStart(
  { weekdays, earliest }: Task,
  minutes: number,
  end: Mark,
  { roomOn }: Diary,
  { today }: Setting,
): Mark | undefined {
  if (end === UNDATED || end.day < today) return undefined;
  for (let day = end.day; day >= earliest && day > end.day - WHOLE_DAY_SEARCH; day--) {
    const used = minutes + (day === end.day ? end.used : 0);
    const { total, longest } = roomOn(day);
    if (isOn(weekdays, day) && minutes <= longest && used <= total) return { day, used };
  }
  return undefined;
}

function splitStart(
  { weekdays }: Task,
  minutes: number,
  end: Mark,
  { roomOn }: Diary,
  { today }: Setting,
): Mark {
  if (end === UNDATED) return end;
  let { day, used } = end;
  for (let left = minutes; day >= today; day--, used = 0) {
    const room = isOn(weekdays, day) ? roomOn(day).total - used : 0;
    if (left <= room) return { day, used: used + left };
    left -= Math.max(room, 0);
  }
  return { day, used: used + 1 };
}
