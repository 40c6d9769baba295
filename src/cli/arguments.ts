import { InvalidArgumentError } from "commander";
import { readMinutes } from "../time/duration.ts";

export function planId(typed: string): number {
  if (/^#?\d{1,15}$/.test(typed)) return Number(typed.replace("#", ""));
  throw new InvalidArgumentError("A plan is a number, such as 3.");
}

export function planIds(typed: string, earlier: number[] = []): number[] {
  return [...earlier, planId(typed)];
}

export function countFrom(least: number): (typed: string) => number {
  return (typed) => {
    if (/^\d{1,15}$/.test(typed) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}

export function minutes(typed: string): number {
  const count = readMinutes(typed);
  if (count !== undefined) return count;
  throw new InvalidArgumentError("Write it like 45, 2h or 1h30.");
}
