// Each parser of ours must read its samples, and fail on their mutations only with our own error.
// A run is seeded and quick, unless FUZZ_SECONDS gives each parser that long with a fresh seed.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseAgent } from "../src/agent/agent.ts";
import { exportPlans, FORMATS } from "../src/app/export.ts";
import { repairFiles, showPlan } from "../src/app/plans.ts";
import { recall } from "../src/app/recall.ts";
import { planView } from "../src/app/views.ts";
import { openWorkspace } from "../src/app/workspace.ts";
import { TaskHelperError } from "../src/errors.ts";
import { readRef } from "../src/plan/refs.ts";
import { makePlan } from "../src/planner/planner.ts";
import { isDay } from "../src/time/day.ts";
import { datesIn } from "../src/time/goal-dates.ts";
import { readDay, readDays, readMoment } from "../src/time/typed-day.ts";
import { readRepeat, readTime, readWeekdays } from "../src/time/typed-time.ts";
import { ASSUMED_WEEK, freeMinutes, readWeek } from "../src/time/week.ts";
import { exampleIn } from "./support/docs.ts";
import { entry } from "./support/entries.ts";
import { PLAN } from "./support/replies.ts";
import { temporaryFolder } from "./support/sandbox.ts";
import { DAMAGED } from "./support/saved-files.ts";
import { scriptedModel } from "./support/scripted-model.ts";

const SECONDS = Number(process.env.FUZZ_SECONDS);
const RUNS = SECONDS
  ? { numRuns: Infinity, interruptAfterTimeLimit: SECONDS * 1000 }
  : { numRuns: 200, seed: 1 };
const TODAY = "2027-01-04";
const TIME = /^([01]\d|2[0-3]):[0-5]\d$/;
const TOKENS = [
  ...'{}[]",:\\/-=.0 9\n\t&*!|#'.split(""),
  "null",
  "1e999",
  "9999",
  "99999999999999",
  "__proto__",
  "\ud800",
  "\0",
  "é",
];

function mutationsOf(samples) {
  const edit = fc.record({
    at: fc.nat(),
    cut: fc.nat(6),
    text: fc.oneof(fc.constantFrom("", ...TOKENS), fc.string()),
  });
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 }))
    .map(([sample, edits]) =>
      edits.reduce((result, { at, cut, text }) => {
        const start = at % (result.length + 1);
        return result.slice(0, start) + text + result.slice(start + cut);
      }, sample),
    );
}

async function useHistory(text, dir) {
  rmSync(join(dir, "plans_history.json.original-1"), { force: true });
  writeFileSync(join(dir, "plans_history.json"), text);
  const workspace = openWorkspace({ dir });
  await repairFiles(workspace, {});
  const shown = await showPlan(workspace, undefined, {});
  if (shown) JSON.stringify(planView(shown));
  for (const format of FORMATS) await exportPlans(workspace, undefined, format, {});
  await recall(workspace, "part", {});
}

const HISTORIES = [
  readFileSync("plans_history.json.example", "utf8"),
  JSON.stringify([
    entry(1, [{ status: "done", finishedOn: TODAY }, { waitDays: 3 }, { on: "2027-02-01" }], {
      deadline: "2027-03-01",
    }),
  ]),
  ...Object.values(DAMAGED).map(([text]) => text),
];
const BRIEF = {
  goal: "Run",
  today: TODAY,
  timeZone: "UTC",
  time: { week: ASSUMED_WEEK.map(freeMinutes), takenMinutes: 0 },
};

it.for([
  ["a history", HISTORIES, useHistory],
  [
    "a step's id",
    ["1.10", " 12.3,"],
    (text) => expect(Object.values(readRef(text)).every(Number.isSafeInteger)).toBe(true),
  ],
  [
    "free time",
    ["mon-fri=1h30 sat,sun=2.5 hours"],
    (text) => expect(Math.max(...readWeek(text).map(freeMinutes))).toBeLessThanOrEqual(1440),
  ],
  [
    "a date",
    ["14 March 2027", "in 6 weeks", "14/03/2027"],
    (text) => expect(isDay(readDay(text, TODAY))).toBe(true),
  ],
  [
    "a date with a time",
    ["saturday 19:00", "7pm on 14 March"],
    (text) => expect(readMoment(text, TODAY).at ?? "00:00").toMatch(TIME),
  ],
  [
    "a range of days",
    ["8-14 feb", "2027-02-08..2027-02-14", "mon, wed to next friday"],
    (text) => {
      for (const { from, to } of readDays(text, TODAY)) {
        expect(isDay(from) && isDay(to) && from <= to).toBe(true);
      }
    },
  ],
  ["a time", ["19:00", "7.30 pm"], (text) => expect(readTime(text)).toMatch(TIME)],
  [
    "a list of weekdays",
    ["mon-fri", "tue,thu"],
    (text) => expect(readWeekdays(text)).not.toEqual([]),
  ],
  [
    "a repeat",
    ["3/week", "tue,thu"],
    (text) => expect(readRepeat(text).times ?? 1).toBeLessThan(8),
  ],
  [
    "a goal's deadline",
    ["move in 6 weeks", "finish by 1 May 2027"],
    (text) => {
      const { deadline } = datesIn(text, TODAY);
      if (!deadline) throw new TaskHelperError("input", "It has none.", "");
      expect(isDay(deadline) && deadline >= TODAY).toBe(true);
    },
  ],
  [
    "a model's reply",
    [JSON.stringify(PLAN)],
    (text) => makePlan(BRIEF, "simple", scriptedModel(text, text)),
  ],
  [
    "an agent file",
    [exampleIn("chat", "yaml")],
    (text) => parseAgent("a.yaml", text, async () => ""),
  ],
])(
  "%s is read or refused",
  { timeout: (SECONDS || 0) * 1000 + 60_000 },
  async ([, samples, read]) => {
    const dir = temporaryFolder();
    for (const sample of samples) await read(sample, dir);
    const property = fc.asyncProperty(mutationsOf(samples), async (text) => {
      try {
        await read(text, dir);
      } catch (error) {
        if (!(error instanceof TaskHelperError)) throw error;
      }
    });
    await fc.assert(property, RUNS);
  },
);
