// A small model rambles when asked what kind of goal this is, but answers a narrow question well.
// Each bar is the log-odds of Yes that parted the two kinds of goal for Granite 3.3.
import type { Step } from "../../plan/plan.ts";
import { clip, oneLine } from "../../text.ts";
import { addDays, type Day, toDayNumber, weekdayOfNumber } from "../../time/day.ts";
import { repeatIn } from "../../time/phrase.ts";
import { type Interview, type Question, yesOrNo } from "../ask.ts";
import type { Brief } from "../brief.ts";
import type { Outline } from "../draft.ts";
import { weeksOf } from "./practice.ts";
import { SHORTEST_STEP, SHORTEST_WAIT } from "./timing.ts";

const SATURDAY = 5;
const LONGEST_GOAL = 600;

const about = ({ goal }: Brief, question: string): Question<number | undefined> =>
  yesOrNo("outline", `My goal: "${clip(oneLine(goal), LONGEST_GOAL)}"\n${question}`);

export async function outlineOf(brief: Brief, talk: Interview): Promise<Outline> {
  const oddsOf = async (question: string): Promise<number> =>
    (await talk.ask(about(brief, question))).value ?? -Infinity;
  const says = async (question: string, bar: number): Promise<boolean> =>
    (await oddsOf(question)) > bar;
  const ripens = await oddsOf("Does it involve waiting for something to grow, ferment or cure?");
  // Asked only about sessions, a model takes launching a podcast for practice.
  const isSkill = async (): Promise<boolean> =>
    (await says("Is it about sport, study, a skill or a habit?", -1)) ||
    says("Is its aim to learn, to pass a test, to get fit or to form a habit?", -2.5);
  // A model takes the days of tending a first loaf for practice too.
  const isPractice =
    !!repeatIn(brief.goal) ||
    (ripens <= 0 &&
      (await says("Does it need regular practice sessions?", 3)) &&
      (await isSkill()));
  const needsPractice = isPractice && weeksOf(brief) >= 1;
  // With no date, there is no day to hold anything back for.
  const { deadline, isDeadlineRough, today } = brief;
  const hasEvent = !!deadline && (await says("Is it an event that I host or attend?", -4));
  let eventDay = hasEvent ? deadline : undefined;
  const isMovable = hasEvent && isDeadlineRough && weekendBefore(deadline) > today;
  if (isMovable && (await says("Is it best done at a weekend?", 1)))
    eventDay = weekendBefore(deadline);
  // The event's day is asked for apart, so the review must not miss it in the draft.
  return { hasEvent: false, eventDay, needsPractice, waitsOnNature: ripens > -7 };
}

/** The goal's doubtful date, if the model takes it for the deadline or cannot say. */
export async function deadlineOf(brief: Brief, talk: Interview): Promise<Day | undefined> {
  const { day, words } = brief.doubtfulDeadline!;
  const { value = Infinity } = await talk.ask(about(brief, `Is "${words}" its deadline?`));
  return value > 0 ? day : undefined;
}

/** "Let the stain dry (3 hours)" is no work, and "Dry fit the shelves (4 hours)" is. */
export async function withIdleSteps(steps: Step[], talk: Interview): Promise<Step[]> {
  const result: Step[] = [];
  for (const step of steps) {
    const mayBeIdle =
      step.minutes >= SHORTEST_WAIT && !step.repeat && !step.on && step.daysBefore === undefined;
    const question = yesOrNo("review", `The step: "${step.title}"\nIs it just waiting?`);
    const isIdle = mayBeIdle && ((await talk.ask(question)).value ?? -Infinity) > -3;
    result.push(isIdle ? { ...step, minutes: SHORTEST_STEP, waitDays: step.waitDays ?? 1 } : step);
  }
  return result;
}

function weekendBefore(day: Day): Day {
  const weekday = weekdayOfNumber(toDayNumber(day));
  return weekday >= SATURDAY ? day : addDays(day, SATURDAY - 7 - weekday);
}
