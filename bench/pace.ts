// Simulates users who differ from their estimates, and measures the error in the time left.
import { paceOf } from "../src/schedule/pace.ts";
import { dice, MONDAY } from "./lives.ts";

const STEPS = 40;

/**
 * The mean relative error in the total time left after `timed` steps, with and without learning.
 * A user takes from 0.6 to 2.2 times the estimate. Each step varies around that, by a log-normal
 * factor of 0.15 to 0.45, and one recorded time in twenty is wild: five times too long.
 */
export function paceErrors(timed, users = 1000) {
  const errors = { estimated: 0, learnt: 0 };
  for (let seed = 1; seed <= users; seed++) {
    const { next, pick, chance } = dice(seed);
    const [factor, noise] = [0.6 * (2.2 / 0.6) ** next(), 0.15 + 0.3 * next()];
    const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
    const steps = Array.from({ length: STEPS }, (_, at) => {
      const minutes = pick([15, 30, 45, 60, 90, 120]);
      const real = Math.round(minutes * factor * Math.exp(noise * normal()));
      const took = chance(0.05) ? real * 5 : real;
      const record = at < timed ? { status: "done", finishedOn: MONDAY, took } : { status: "open" };
      return { id: at + 1, minutes, real, ...record };
    });
    const plan = { id: 1, steps };
    const { minutesOf } = paceOf([plan]);
    const left = (time) => steps.slice(timed).reduce((sum, step) => sum + time(step), 0);
    const errorOf = (time) => Math.abs(left(time) / left(({ real }) => real) - 1) / users;
    errors.estimated += errorOf(({ minutes }) => minutes);
    errors.learnt += errorOf((step) => minutesOf(plan, step));
  }
  return errors;
}
