// Takes back the latest change in the journal.
import { TaskHelperError } from "../errors.ts";
import { type Availability, changeAvailability } from "../history/availability.ts";
import { fingerprint, type Part, restored } from "../history/journal-part.ts";
import type { Entry } from "../history/journal.ts";
import { essenceOf, fromEssence, writePlans } from "../history/plans.ts";
import { idOf } from "../memory/recall/corpus.ts";
import { dropVectors } from "../memory/recall/vector-cache.ts";
import { changesBetween, clausesOf } from "../plan/changes.ts";
import type { RunOptions } from "../progress.ts";
import { type Day, type DayRange, shortDay } from "../time/day.ts";
import { readAgenda } from "./agenda.ts";
import { without } from "./availability.ts";
import { type Effects, effectsOf } from "./change.ts";
import type { Workspace } from "./workspace.ts";

/** Takes back the last change to plans, free time or days away, unless it was changed since. */
export async function undo(workspace: Workspace, options: RunOptions): Promise<Effects> {
  const { journal, history, freeTime } = workspace.stores;
  const subjects = [history, freeTime].map(({ recorder }) => recorder.subject);
  const newestFirst = (): Entry[] =>
    journal
      .read()
      .filter(({ subject }) => subjects.includes(subject))
      .toReversed();
  // Before the lock too, which would make the data folder.
  if (newestFirst().length === 0) throw nothingToUndo();
  const earlier = await readAgenda(workspace, { signal: options.signal });
  const what = await journal.locked(async (update) => {
    for (const { id, subject, parts, deleted } of newestFirst()) {
      const takeBack = subject === freeTime.recorder.subject ? takeBackTime : takeBackPlans;
      const taken = parts.length > 0 ? await takeBack(workspace, parts, options) : undefined;
      update(({ drop }) => drop(id));
      if (deleted) throw deletionIsFinal(deleted, newestFirst().length > 0);
      if (taken) return taken;
    }
    throw nothingToUndo();
  }, options);
  return effectsOf(`Took back: ${what}.`, earlier, await readAgenda(workspace, options));
}

/** Says what it took back. Undefined if the change was never saved, or is taken back already. */
async function takeBackPlans(
  workspace: Workspace,
  parts: Part[],
  options: RunOptions,
): Promise<string | undefined> {
  const today = workspace.today();
  const file = { ...workspace.stores.history, recorder: undefined };
  const added = parts.flatMap(({ plan, before }) => (before ? [] : plan!));
  let taken: string | undefined;
  await writePlans(
    file,
    ({ find }) => {
      taken = undefined;
      const plans = parts.map(({ plan }) => find(plan!));
      const prints = plans.map((plan) => plan && fingerprint(essenceOf(plan)));
      if (parts.every(({ before }, at) => before === prints[at])) return {};
      const outside = parts.find(({ after }, at) => after !== prints[at]);
      if (outside) throw changedOutside(`Plan ${outside.plan}`);
      const befores = parts.map(({ before, old }, at) =>
        before ? fromEssence(restored(essenceOf(plans[at]!), old)) : undefined,
      );
      const changes = plans.flatMap((plan, at) => changesBetween(befores[at], plan!, today));
      taken = changes.length > 0 ? clausesOf(changes) : `a change to plan ${parts[0]!.plan}`;
      return { put: befores.flatMap((plan) => plan ?? []), drop: added };
    },
    today,
    options,
  );
  if (taken && added.length > 0) {
    await dropVectors(
      workspace.folder,
      added.map((id) => idOf("plan", id)),
      options,
    );
  }
  return taken;
}

async function takeBackTime(
  workspace: Workspace,
  [part]: Part[],
  options: RunOptions,
): Promise<string | undefined> {
  const revert = (now: Availability): Availability => {
    const print = fingerprint(now);
    if (print === part!.after) return restored(now, part!.old);
    if (print === part!.before) return now;
    throw changedOutside("Your free time");
  };
  const file = { ...workspace.stores.freeTime, recorder: undefined };
  const { before, after } = await changeAvailability(file, revert, workspace.timestamp(), options);
  return describeTime(after, before, workspace.today()) || undefined;
}

/** It never names a calendar, whose address is a secret. */
function describeTime(was: Availability, now: Availability, today: Day): string {
  const days = (ranges: DayRange[]): string =>
    ranges
      .map(({ from, to }) =>
        [...new Set([from, to])].map((day) => shortDay(day, today)).join(" to "),
      )
      .join(", ");
  const [taken, given] = [without(now.away, was.away), without(was.away, now.away)];
  const clauses = [
    now.week !== was.week && `set free time to ${now.week}`,
    taken.length > 0 && `away ${days(taken)}`,
    given.length > 0 && `no longer away ${days(given)}`,
    now.calendars.join() !== was.calendars.join() && "changed the calendars",
  ];
  return clauses.filter(Boolean).join("; ");
}

function nothingToUndo(): TaskHelperError {
  const hint = "Changes to plans, free time and days away can be taken back. Forgetting cannot.";
  return new TaskHelperError("input", "There is nothing to undo.", hint);
}

function deletionIsFinal(ids: number[], hasEarlier: boolean): TaskHelperError {
  return new TaskHelperError(
    "input",
    `The last change deleted plan ${ids.join(", ")}, which is final.`,
    hasEarlier ? "Undo again to take back the change before it." : "There is nothing else to undo.",
  );
}

function changedOutside(what: string): TaskHelperError {
  return new TaskHelperError(
    "input",
    `${what} has been changed from outside since, so the last change cannot be taken back.`,
    "Nothing was changed. Make the correction by hand.",
  );
}
