import { dependencyOrder } from "../plan/graph.ts";
import { isOpen, type Step } from "../plan/plan.ts";
import { oneLine } from "../text.ts";
import { type Day, isDay } from "../time/day.ts";
import type { Checked } from "./ask.ts";

const MOST_STEPS = 200;
const LONGEST_STEP_MINUTES = 12 * 60;
const LONGEST_WAIT_DAYS = 730;
const LONGEST_TITLE = 300;

/** A step as a model wrote it. */
export interface DraftStep {
  id: number;
  phase: string;
  title: string;
  minutes: number;
  after: number[];
  detail?: string;
  waitDays?: number;
  on?: string | null;
}

/** A plan's content once code has checked it. */
export interface Draft {
  summary: string;
  assumptions: string[];
  deadline?: Day | undefined;
  steps: Step[];
}

/** Checks what a schema cannot say, and cleans the text. `known` is the steps under revision. */
export function checkDraft(
  reply: { summary?: string; assumptions: string[]; deadline?: string | null; steps: DraftStep[] },
  today: Day,
  known: Step[] = [],
): Checked<Draft> {
  const finished = known.filter((step) => !isOpen(step));
  const steps = reply.steps
    .filter(({ id }) => !finished.some((step) => step.id === id))
    .map(toStep);
  const deadline = reply.deadline || undefined;
  const problems = [...planProblems(steps), ...dateProblems("the deadline", deadline, today)];
  const isComplete = known.length > 0 && finished.length === known.length;
  if (steps.length === 0 && !isComplete) problems.push("there are no steps to do");
  if (steps.length <= MOST_STEPS) {
    const all = [...steps, ...finished];
    for (const step of steps) {
      // What the user set, or time has overtaken, is not for the model to answer for.
      const old = known.find(({ id }) => id === step.id);
      const { minutes, on } = step;
      const own = {
        minutes: minutes === old?.minutes ? 1 : minutes,
        on: on === old?.on ? undefined : on,
      };
      problems.push(...stepProblems({ ...step, ...own }, all, today));
    }
  }
  if (problems.length > 0) return { problems };
  const summary = oneLine(reply.summary ?? "");
  return { value: { summary, assumptions: cleanList(reply.assumptions), deadline, steps } };
}

export function cleanList(items: string[]): string[] {
  return [...new Set(items.map(oneLine))].filter(Boolean);
}

function toStep({ id, minutes, after, waitDays, on, ...text }: DraftStep): Step {
  const [phase, detail] = [oneLine(text.phase), oneLine(text.detail ?? "")];
  return {
    id,
    title: oneLine(text.title).replace(/(?<!\.)\.$/, ""),
    minutes,
    after: [...new Set(after)],
    status: "open",
    ...(phase && { phase }),
    ...(detail && { detail }),
    ...(waitDays ? { waitDays } : {}),
    ...(on && { on }),
  };
}

function planProblems(steps: Step[]): string[] {
  if (steps.length > MOST_STEPS) {
    return [`there are ${steps.length} steps, over the limit of ${MOST_STEPS}`];
  }
  if (new Set(steps.map(({ id }) => id)).size < steps.length) return ["two steps share an id"];
  const stuck = dependencyOrder(steps).stuck.map(({ id }) => id);
  return stuck.length > 0 ? [`the prerequisites of steps ${stuck.join(", ")} form a cycle`] : [];
}

function stepProblems(step: Step, steps: Step[], today: Day): string[] {
  const { id, title, minutes, after, waitDays = 0, on } = step;
  const problems = dateProblems(`the date of step ${id}`, on, today);
  const add = (problem: string): number => problems.push(`step ${id} ${problem}`);
  if (!/[\p{L}\p{N}]/u.test(title)) add("has no title");
  if (title.length > LONGEST_TITLE) add(`has a title of over ${LONGEST_TITLE} characters`);
  if (minutes < 1 || minutes > LONGEST_STEP_MINUTES) {
    add(`takes ${minutes} minutes, but a step takes from 1 to ${LONGEST_STEP_MINUTES}`);
  }
  if (waitDays < 0 || waitDays > LONGEST_WAIT_DAYS) {
    add(`waits ${waitDays} days, but a wait is from 0 to ${LONGEST_WAIT_DAYS}`);
  }
  for (const needed of after) {
    const before = steps.find((other) => other.id === needed);
    if (!before) add(`comes after step ${needed}, which does not exist`);
    else if (on && before.on && before.on > on)
      add(`is dated before step ${needed}, which it needs`);
  }
  return problems;
}

function dateProblems(what: string, date: string | undefined, today: Day): string[] {
  if (date === undefined) return [];
  const shown = oneLine(date).slice(0, 40);
  if (!isDay(date)) return [`${what}, ${shown}, is not a real date in the form YYYY-MM-DD`];
  return date < today ? [`${what}, ${shown}, is in the past`] : [];
}
