// Reads an arrangement by step and by day.
import { type Plan, refOf, type Step } from "../plan/plan.ts";
import { type Day, fromDayNumber } from "../time/day.ts";
import type { Arrangement } from "./arrange.ts";
import { remembered } from "./diary.ts";
import type { Piece } from "./place.ts";
import type { Rhythm } from "./routines.ts";
import { NEVER, numberOf, type Task } from "./tasks.ts";
import type { Trouble } from "./troubles.ts";

/** How much of an endless routine is listed. */
const ENDLESS_DAYS = 366;
/** Where work with no time of day goes among work that has one. */
const NOON = 12 * 60;

/** A step, a piece of one, or a session of a routine, on a day. */
export interface Slot {
  plan: Plan;
  step: Step;
  date: Day;
  /** That day's share, at the user's pace. */
  minutes: number;
  /** `19:00`: its own time, or its place in the free hours. */
  at?: string | undefined;
  /** The step takes more than this sitting. */
  isPart?: boolean;
  /** This sitting finishes it. */
  isLast?: boolean;
}

export interface Listing {
  slotsOf: (ref: string) => Slot[];
  slotsOn: (day: number) => Slot[];
  firstDate: () => Day | undefined;
  /** The trouble, about the plan as it is now. None if its step was ticked off today. */
  current: (trouble: Trouble) => Trouble[];
}

export function listingOf(plans: Plan[], arrangement: Arrangement, minute: number): Listing {
  const { workload, attempt, ticked } = arrangement;
  const { diary, rhythms, setting } = workload;
  const { today } = setting;
  const refOfTask = ({ plan, step }: Task): string => refOf(plan, step);
  const isToDo = ({ task, day }: Piece): boolean => day !== today || !ticked.has(refOfTask(task));
  const pieces = withoutTicked(attempt.pieces, ticked, today);
  const onDay = groupedBy(pieces, ({ day }) => day);
  const ofStep = groupedBy(pieces, ({ task }) => refOfTask(task));
  const routines = groupedBy([...rhythms.values()], ({ task }) => refOfTask(task));

  // The tasks of a plan with ticks today were made from a copy of it.
  const byId = new Map(plans.map((plan) => [plan.id, plan]));
  const dateOf = remembered(fromDayNumber);
  const slotOf = ({ task, day, minutes, at, isLast }: Piece): Slot => {
    const plan = byId.get(task.plan.id)!;
    const step =
      plan === task.plan ? task.step : plan.steps!.find(({ id }) => id === task.step.id)!;
    const isPast = day === today && at !== undefined && at + minutes <= minute;
    const time = at === undefined || (isPast && task.at === undefined) ? undefined : timeOf(at);
    const isPart = !step.repeat && (minutes < task.minutes || step.took !== undefined);
    return { plan, step, date: dateOf(day), minutes, at: time, isPart, isLast };
  };
  const sessionsOf = (rhythm: Rhythm, most = Infinity): Piece[] => {
    const { task } = rhythm;
    const begins = attempt.begins(task);
    const from = Math.max(Math.min(Math.max(begins, task.earliest), setting.horizon), today);
    const last = task.due === NEVER ? from + ENDLESS_DAYS : Math.min(task.due, setting.horizon);
    const moved = (task.step.sessions ?? []).map(({ movedTo }) => numberOf(movedTo, today));
    const end = Math.min(Math.max(last, ...moved), setting.horizon);
    const sessions: Piece[] = [];
    for (let day = today; day <= end && sessions.length < most; day++) {
      if (!diary.hasSession(rhythm, day, begins)) continue;
      const session = { task, day, minutes: task.minutes, at: task.at };
      if (isToDo(session)) sessions.push(session);
    }
    return sessions;
  };

  return {
    slotsOf(ref) {
      const sessions = routines(ref).flatMap((rhythm) => sessionsOf(rhythm));
      return joined([...ofStep(ref), ...sessions].toSorted((a, b) => a.day - b.day)).map(slotOf);
    },
    slotsOn(day) {
      const sessions: Piece[] = [];
      diary.open(day, attempt.begins, (task, at) =>
        sessions.push({ task, day, minutes: task.minutes, at }),
      );
      return inOrder(sessions.filter(isToDo), joined(onDay(day))).map(slotOf);
    },
    firstDate() {
      const first = [...pieces, ...[...rhythms.values()].flatMap((each) => sessionsOf(each, 1))]
        .filter(({ day }) => day >= today)
        .reduce((soonest, { day }) => Math.min(soonest, day), NEVER);
      return first === NEVER ? undefined : dateOf(first);
    },
    current(trouble) {
      const plan = byId.get(trouble.plan.id)!;
      const isOver = "step" in trouble && ticked.get(refOf(plan, trouble.step)) === NEVER;
      return isOver ? [] : [{ ...trouble, plan }];
    },
  };
}

/** Takes what has been done from the front of today's pieces. */
function withoutTicked(pieces: Piece[], ticked: Map<string, number>, today: number): Piece[] {
  const owed = new Map(ticked);
  return pieces.flatMap((piece) => {
    if (piece.day !== today) return [piece];
    const { task, minutes, at } = piece;
    const ref = refOf(task.plan, task.step);
    const done = Math.min(owed.get(ref) ?? 0, minutes);
    if (done === 0) return owed.has(ref) && minutes === 0 ? [] : [piece];
    owed.set(ref, owed.get(ref)! - done);
    const resumes = at === undefined || task.at !== undefined ? at : at + done;
    return done < minutes ? [{ ...piece, minutes: minutes - done, at: resumes }] : [];
  });
}

const timeOf = (minute: number): string =>
  [minute / 60, minute % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");

/** Groups on first use, since most commands need only one of the groupings. */
export function groupedBy<T, K>(items: T[], keyOf: (item: T) => K): (key: K) => T[] {
  let groups: Map<K, T[]> | undefined;
  return (key) => {
    if (!groups) {
      groups = new Map();
      for (const item of items) {
        if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
      }
    }
    return groups.get(key) ?? [];
  };
}

/** Pieces of one step on one day are one slot, unless each has its own time. */
function joined(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  const latest = new Map<Task, Piece>();
  for (const piece of pieces) {
    const earlier = latest.get(piece.task);
    if (earlier?.day === piece.day && piece.at === undefined) {
      earlier.minutes += piece.minutes;
      earlier.isLast = piece.isLast;
    } else {
      result.push({ ...piece });
      latest.set(piece.task, result.at(-1)!);
    }
  }
  return result;
}

/** By the clock, with work that has no time kept in its place among its plan's steps. */
function inOrder(sessions: Piece[], work: Piece[]): Piece[] {
  const times = new Map(sessions.map((session) => [session, session.at ?? NOON]));
  const reached = new Map<Plan, number>();
  for (const piece of work) {
    const { plan, event } = piece.task;
    const limit = event?.fixed === piece.day ? (event.at ?? NOON) : NOON;
    const time = piece.at ?? reached.get(plan) ?? Math.min(limit, NOON);
    times.set(piece, time);
    reached.set(plan, time);
  }
  return [...times.keys()].toSorted((a, b) => times.get(a)! - times.get(b)!);
}
