// What may be in a plan is decided here, for a model's draft, an import and an edit alike.
import { clip, oneLine } from "../text.ts";
import { type Day, isDay, toDayNumber, WEEKDAY_KEYS, weekdayOfNumber } from "../time/day.ts";
import { cyclesOf } from "./graph.ts";
import { isOpen, type Plan, type Step } from "./plan.ts";

export const LIMITS = { steps: 200, minutes: 100 * 60, days: 730, title: 300, detail: 10_000 };

export interface Problem {
  kind: "limit" | "link" | "cycle" | "date" | "order" | "impossible";
  /** The id of the step at fault, if it is one step. */
  step?: number;
  /** A clause for a person or a model, such as `step 3 has no title`. */
  text: string;
}

/** With an `id`, problems name steps as `3.2`. */
type Content = Pick<Plan, "steps" | "deadline" | "start"> & { id?: number };

interface Context {
  /** Makes a date in the past a problem. */
  today?: Day | undefined;
  /** The plan before the change. What was already wrong with it is not reported. */
  was?: Content | undefined;
}

type Fault = [Problem["kind"], string];

export function problemsOf(plan: Content, { today, was }: Context = {}): Problem[] {
  const problems = allProblems(plan, today);
  if (!was || problems.length === 0) return problems;
  const known = new Set(allProblems({ ...was, id: plan.id }, today).map(({ text }) => text));
  const tangled = new Set(cyclesOf(was.steps ?? []).flat());
  const isOldCycle = ({ kind, step = 0 }: Problem): boolean =>
    kind === "cycle" &&
    cyclesOf(plan.steps ?? []).some((ids) => ids[0] === step && ids.every((id) => tangled.has(id)));
  return problems.filter((problem) => !known.has(problem.text) && !isOldCycle(problem));
}

function allProblems({ id, steps = [], deadline, start }: Content, today?: Day): Problem[] {
  const ref = (step: number): string => (id ? `${id}.${step}` : String(step));
  const byId = new Map(steps.map((step) => [step.id, step]));
  const whole = [...dateFaults("the deadline", deadline, today), ...dateFaults("the start", start)];
  if (isDay(start) && isDay(deadline) && start > deadline) {
    whole.push(["impossible", `the start, ${start}, is after the deadline, ${deadline}`]);
  }
  if (steps.filter(isOpen).length > LIMITS.steps) {
    whole.push(["limit", `there are more open steps than the limit of ${LIMITS.steps}`]);
  }
  if (byId.size < steps.length) whole.push(["link", "two steps share an id"]);

  const cycles = cyclesOf([...byId.values()]).map((ids): Problem => {
    const text =
      ids.length === 1
        ? `step ${ref(ids[0]!)} comes after itself, which is a cycle`
        : `the prerequisites of steps ${ids.map(ref).join(", ")} form a cycle`;
    return { kind: "cycle", step: ids[0], text };
  });
  const ofSteps = steps.flatMap((step) => {
    const name = `step ${ref(step.id)}`;
    const since = isOpen(step) ? today : undefined;
    const own = [...limitFaults(step), ...timingFaults(step), ...linkFaults(step, byId, ref)];
    return [
      ...dateFaults(`the date of ${name}`, step.on, since),
      ...dateFaults(`the first day of ${name}`, step.from),
      ...dateFaults(`the last day of ${name}`, step.repeat?.until, since),
      ...own.map(([kind, text]): Fault => [kind, `${name} ${text}`]),
    ].map(([kind, text]) => ({ kind, step: step.id, text }));
  });
  return [...whole.map(([kind, text]) => ({ kind, text })), ...cycles, ...ofSteps];
}

function dateFaults(what: string, date: string | undefined, today?: Day): Fault[] {
  if (date === undefined) return [];
  const subject = `${what}, ${clip(oneLine(date), 40)},`;
  if (!isDay(date)) return [["date", `${subject} is not a real date in the form YYYY-MM-DD`]];
  return today && date < today ? [["date", `${subject} is in the past`]] : [];
}

function limitFaults({ title, detail = "", minutes, waitDays = 0, daysBefore = 0 }: Step): Fault[] {
  const isWithin = (value: number, least: number, most: number): boolean =>
    value >= least && value <= most;
  return faults("limit", [
    !/[^\s\p{Cf}]/u.test(title) && "has no title",
    Array.from(title).length > LIMITS.title && `has a title of over ${LIMITS.title} characters`,
    detail.length > LIMITS.detail && `has a detail of over ${LIMITS.detail} characters`,
    !isWithin(minutes, 1, LIMITS.minutes) &&
      `takes ${minutes} minutes, but a step takes from 1 to ${LIMITS.minutes}`,
    !isWithin(waitDays, 0, LIMITS.days) &&
      `waits ${waitDays} days, but a wait is from 0 to ${LIMITS.days}`,
    !isWithin(daysBefore, 0, LIMITS.days) &&
      `is held to ${daysBefore} days before its date, but that is from 0 to ${LIMITS.days}`,
  ]);
}

function timingFaults({ on, from, at, days, repeat, minutes }: Step): Fault[] {
  const weekday = isDay(on) ? WEEKDAY_KEYS[weekdayOfNumber(toDayNumber(on))] : undefined;
  const { times, until, every } = repeat ?? {};
  const mostTimes = days?.length || WEEKDAY_KEYS.length;
  return faults("impossible", [
    at !== undefined &&
      !/^([01]\d|2[0-3]):[0-5]\d$/.test(at) &&
      `is at "${clip(oneLine(at), 20)}", which is not a time in the form HH:MM`,
    at !== undefined && !on && !repeat && "has a time of day, but no fixed date and no repeat",
    days?.length === 0 && "has no weekday on which it can be done",
    days?.some((day) => !WEEKDAY_KEYS.includes(day)) &&
      `has a weekday that is not one of ${WEEKDAY_KEYS.join(", ")}`,
    on && repeat && "both repeats and has a fixed date",
    on && from && from > on && `is fixed on ${on}, but may not start until ${from}`,
    weekday &&
      !!days?.length &&
      !days.includes(weekday) &&
      `is fixed on ${on}, which is not one of its weekdays, ${days.join(", ")}`,
    from && until && until < from && `ends on ${until}, before it starts on ${from}`,
    repeat && minutes > 24 * 60 && "repeats, but one session takes more than a day",
    times !== undefined && every !== "week" && "has a number of times, but is not weekly",
    times !== undefined &&
      !(Number.isInteger(times) && times >= 1 && times <= mostTimes) &&
      `is ${times} times a week, but its weekdays allow from 1 to ${mostTimes}`,
  ]);
}

function linkFaults(step: Step, steps: Map<number, Step>, ref: (id: number) => string): Fault[] {
  return step.after.flatMap((id): Fault[] => {
    const needed = steps.get(id);
    if (!needed) return [["link", `comes after step ${ref(id)}, which does not exist`]];
    const earliest = isOpen(step) && isOpen(needed) ? (needed.on ?? needed.from) : undefined;
    const isTooEarly = isDay(step.on) && isDay(earliest) && earliest > step.on;
    return isTooEarly ? [["order", `is dated before step ${ref(id)}, which it needs`]] : [];
  });
}

function faults(kind: Problem["kind"], texts: (string | false | undefined)[]): Fault[] {
  return texts.flatMap((text): Fault[] => (text ? [[kind, text]] : []));
}
