// Recording work: a step finished, one session of a routine, or a sitting on a longer step.
import type { Day } from "../time/day.ts";
import { isOpen, type Session, type Status, type Step } from "./plan.ts";

export interface Tick {
  status: Status;
  day: Day;
  /** The user named the day, so it corrects an earlier tick. */
  isDated?: boolean | undefined;
  took?: number | undefined;
  /** A sitting of this many minutes, which leaves the step open. */
  part?: number | undefined;
  /** Finishes a routine, not just one of its sessions. */
  end?: boolean | undefined;
}

export function ticked(step: Step, tick: Tick): Step {
  if (step.repeat && isOpen(step) && !tick.end) return withSession(step, tick);
  if (tick.part !== undefined) return withSitting(step, tick.day, tick.part);
  const { status, day, took } = tick;
  if (status === "open") return isOpen(step) ? step : reopened(step);
  const finishedOn = step.status === status && !tick.isDated ? step.finishedOn : day;
  const finished = { ...step, status, finishedOn };
  if (took === undefined) {
    // Sittings that fall short of the estimate are not the whole time, and would mislead the pace.
    const isPartial = isOpen(step) && !!step.sessions?.length && (step.took ?? 0) < step.minutes;
    return isPartial ? { ...finished, took: undefined } : finished;
  }
  if (step.repeat) return withSession(finished, tick);
  if (!step.sessions?.length) return { ...finished, took };
  // `took` is the whole time. Less than the sittings so far can only mean the last sitting.
  const spent = timeOf(step.sessions);
  const rest = took >= spent ? took - spent : took;
  return rest > 0 ? withSitting(finished, finishedOn ?? day, rest) : finished;
}

function withSitting(step: Step, day: Day, took: number): Step {
  const sessions = inOrder([...(step.sessions ?? []), { day, took }]);
  return { ...step, took: (step.took ?? timeOf(step.sessions)) + took, sessions };
}

function reopened(step: Step): Step {
  const took = step.sessions?.length && !step.repeat ? timeOf(step.sessions) : undefined;
  return { ...step, status: "open", finishedOn: undefined, took };
}

/** A routine has one record a day. Opening it again removes that day's, or the latest. */
function withSession(step: Step, { status, day, isDated, took, part }: Tick): Step {
  const { sessions = [] } = step;
  const isLatest = status === "open" && !isDated;
  const old = isLatest ? sessions.at(-1) : sessions.find((session) => session.day === day);
  const others = sessions.filter((session) => session !== old);
  if (status === "open") return { ...step, sessions: others.length > 0 ? others : undefined };
  const minutes = part === undefined ? (took ?? old?.took) : (old?.took ?? 0) + part;
  const session: Session =
    status === "skipped" ? { day, skipped: true } : { day, ...(minutes && { took: minutes }) };
  return { ...step, sessions: inOrder([...others, session]) };
}

/** The session is skipped on its own day, and made up on another. */
export function withSessionMoved(step: Step, from: Day, to: Day): Step {
  const { sessions = [] } = step;
  const day = sessions.find(({ movedTo }) => movedTo === from)?.day ?? from;
  // A skip on the new day would cancel it.
  const others = sessions.filter((each) => each.day !== day && (each.day !== to || each.movedTo));
  const moved: Session[] = day === to ? [] : [{ day, skipped: true, movedTo: to }];
  return { ...step, sessions: inOrder([...others, ...moved]) };
}

const inOrder = (sessions: Session[]): Session[] =>
  sessions.toSorted((a, b) => Number(a.day > b.day) - Number(a.day < b.day));

const timeOf = (sessions: Session[] = []): number =>
  sessions.reduce((sum, { took = 0 }) => sum + took, 0);
