// Compares our verdict on seeded lives with an exact solver's, which is exact.py.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { schedule } from "../src/schedule/schedule.ts";
import {
  addDays,
  daysBetween,
  toDayNumber,
  WEEKDAY_KEYS,
  weekdayOfNumber,
} from "../src/time/day.ts";
import { lifeOf } from "./lives.ts";

const SOLVER = fileURLToPath(new URL("exact.py", import.meta.url));

/** For each seed: whether we say "behind", and what the solver finds. `python` must have ortools. */
export function verdicts(seeds, python) {
  const lives = seeds.map((seed) => lifeOf(seed));
  const ours = lives.map(({ plans, circumstances }) => schedule(plans, circumstances));
  const input = lives.map((life, at) => JSON.stringify(problemOf(life, ours[at]))).join("\n");
  const exact = execFileSync(python, [SOLVER], { input, encoding: "utf8" }).trim().split("\n");
  return seeds.map((seed, at) => ({
    seed,
    isBehind: ours[at].troubles.length > 0,
    exact: exact[at],
  }));
}

/** Routines come before deadlines, so the solver is given their days. Undated work can always wait. */
function problemOf({ plans, circumstances: { today } }, { days }) {
  const dated = plans.filter(({ deadline }) => deadline);
  const number = (day) => daysBetween(today, day);
  const all = days(
    today,
    addDays(today, Math.max(...dated.map(({ deadline }) => number(deadline)))),
  );
  return {
    weekday: weekdayOfNumber(toDayNumber(today)),
    free: all.map(({ freeMinutes }) => freeMinutes),
    routines: all.map(({ slots }) =>
      slots.reduce((sum, { step }) => sum + (step.repeat ? step.minutes : 0), 0),
    ),
    plans: dated.map(({ steps, deadline }) => {
      const event = steps.find(({ on }) => on);
      return {
        deadline: number(deadline),
        hasEvent: event !== undefined,
        // What follows the event cannot be late.
        steps: steps.slice(0, event?.id).map((step) => ({
          id: step.id,
          minutes: step.minutes,
          after: step.after,
          wait: step.waitDays ?? 0,
          from: Math.max(
            number(step.from ?? today),
            step.after.length > 0 ? 0 : (step.waitDays ?? 0),
          ),
          weekdays: (step.days ?? WEEKDAY_KEYS).map((day) => WEEKDAY_KEYS.indexOf(day)),
          daysBefore: step.daysBefore ?? null,
          isEvent: step === event,
        })),
      };
    }),
  };
}
