// Each parser of ours must read its samples, and fail on their mutations only with our own error.
// A run is seeded and quick, unless FUZZ_SECONDS gives each parser that long with a fresh seed.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Command } from "commander";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseAgent } from "../src/agent/agent.ts";
import { exportPlans, FORMATS } from "../src/app/export.ts";
import { repairFiles, showPlan } from "../src/app/plans.ts";
import { recall } from "../src/app/recall.ts";
import { openApp } from "../src/app/task-helper.ts";
import { planView } from "../src/app/views.ts";
import { openWorkspace } from "../src/app/workspace.ts";
import { titleOf } from "../src/cli/input.ts";
import { addCommands } from "../src/cli/program.ts";
import { route } from "../src/cli/route.ts";
import { TaskHelperError } from "../src/errors.ts";
import { serveMemory } from "../src/integrations/memory-service.ts";
import { readRanges } from "../src/plan/refs.ts";
import { makePlan } from "../src/planner/planner.ts";
import { busyTimeOf } from "../src/calendar/busy-time.ts";
import { eventsIn } from "../src/calendar/events.ts";
import { isDay } from "../src/time/day.ts";
import { datesIn } from "../src/time/goal-dates.ts";
import { readTitle } from "../src/time/phrase.ts";
import { readDay, readDays, readMoment } from "../src/time/typed-day.ts";
import { readRepeat, readTime, readWeekdays } from "../src/time/typed-time.ts";
import { ASSUMED_WEEK, formatWeek, freeMinutes, readWeek } from "../src/time/week.ts";
import { calendarText } from "./support/calendars.ts";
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

const refusal = () => new TaskHelperError("input", "Nothing was read.", "");
const appIn = (dir) => openApp({ dir, now: () => new Date(`${TODAY}T09:00Z`), timeZone: "UTC" });

/** What is imported must be stored so that it opens again. */
async function useImport(text, dir) {
  rmSync(dir, { recursive: true, force: true });
  const app = appIn(dir);
  const { plan } = await app.importPlan(text, {});
  const shown = await app.showPlan(plan.id, {});
  expect(planView(shown).steps).toHaveLength(plan.steps.length);
  for (const format of FORMATS) await app.exportPlans(plan.id, format, {});
}

function useCalendar(text) {
  const events = eventsIn([text]);
  const span = { timeZone: "Europe/London", from: TODAY, to: "2027-04-04" };
  const busy = Object.values(events ? busyTimeOf(events, span).days : {}).flat();
  if (busy.length === 0) throw refusal();
  expect(busy.filter(([from, to]) => !(from >= 0 && from < to && to <= 1440))).toEqual([]);
}

async function useService(text, dir) {
  const replies = [];
  const streams = { input: Readable.from([text]), reply: (reply) => replies.push(reply) };
  await serveMemory(() => appIn(dir), streams, {});
  expect(replies).toHaveLength(text.split("\n").filter((line) => line.trim()).length);
  const errors = replies.flatMap(({ error }) => error ?? []);
  expect(errors.filter(({ code }) => code !== "input")).toEqual([]);
  if (errors.length > 0) throw refusal();
}

const program = new Command();
addCommands(program, {}, { write() {} });

const IMPORTS = [
  "## 2 weeks before\n- [ ] Pay 📅 2027-01-15 🔁 every month\n\n| Task | Due |\n|-|-|\n| Go | 15/01/27 |",
  'Jobs;;\nTask;Hours;Start;After\nMop;1,5;14 Jan;\n"Dry; wax";2;;Mop',
  "TYPE,CONTENT,INDENT,DATE\nsection,Hall\ntask,Mop,1,every! 3 days\ntask,Dry,2,Jan 22\nnote,Soon",
  '[{"description":"Mop","uuid":"a","due":"20270115T120000Z","recur":"2w"},{"description":"Dry","uuid":"b","depends":"a"}]',
  "(A) Mop +Hall due:2027-01-15 rec:+1w\nx 2027-01-02 Dry",
  "Hall:\nMop by friday 20m\nDry",
  "# Fence\n\n## Week 1\n1. **Buy paint** (45 min): white\n2. Sand, 3 times a week\n   - by hand",
  "# Dinner\n\n- [x] Shop (30m)\n- [ ] Cook (1h30, fixed on 2027-02-06, at 19:00)",
  JSON.stringify(
    entry(1, [
      { repeat: { every: "week", times: 3, until: "2027-02-01" }, from: TODAY, at: "07:00" },
      { days: ["mon"], daysBefore: 2, waitDays: 1 },
      { on: "2027-03-01" },
    ]),
  ),
];
const CALENDARS = [
  calendarText(
    "UID:a DTSTART;TZID=America/New_York:20270105T090000 DURATION:PT1H RRULE:FREQ=WEEKLY;BYDAY=TU,TH;COUNT=9 EXDATE:20270107T140000Z",
    "UID:a RECURRENCE-ID:20270112T140000Z DTSTART:20270113T230000Z DTEND:20270114T010000Z",
  ),
  calendarText("DTSTART:20261231T090000 DTEND:20261231T100000 RRULE:FREQ=MONTHLY;BYMONTHDAY=-1"),
];
const REQUESTS = [
  ...exampleIn("python", "jsonl").trim().split("\n"),
  JSON.stringify({
    method: "addEventsToMemory",
    params: {
      appName: "a",
      userId: "u",
      events: [
        { id: "e", invocationId: "i", timestamp: 1799053200, content: { parts: [{ text: "x" }] } },
        { actions: { rewindBeforeInvocationId: "j" } },
      ],
    },
  }),
];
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
  week: ASSUMED_WEEK,
  away: [],
  freeMinutes: 600,
};

it.for([
  ["a history", HISTORIES, useHistory],
  [
    "a list of steps",
    ["1.10", " 12.3,", "1.1-1.4, 2.3 and 2.5-7"],
    (text) => {
      for (const { plan, first, last } of readRanges([text])) {
        expect([plan, first, last].every(Number.isSafeInteger) && first <= last).toBe(true);
      }
    },
  ],
  ["an import", IMPORTS, useImport],
  ["a calendar", CALENDARS, useCalendar],
  ["a request to the memory service", REQUESTS, useService],
  [
    "a goal or a command",
    ["move 1.5 tonnes of gravel", "A plan to delete", "move", "today"],
    async (text) => {
      const isName = [...program.commands.map((each) => each.name()), "help"].includes(text);
      const args = await route(program, ["--", text]);
      expect(args).toEqual(isName ? [text, "--"] : ["plan", "--", text]);
    },
  ],
  [
    "a document's title",
    ["---\ntitle: Move\n---\n", "<!-- a -->\n# [Move](b)", "- [ ] Move"],
    (text) => expect(titleOf(text)).toMatch(/^[^\n]{0,200}$/),
  ],
  [
    "free time",
    ["mon-fri=1h30 sat,sun=2.5 hours", "weekdays=07:00-08:00+6pm-8pm sat=off"],
    (text) => {
      const week = readWeek(text);
      expect(Math.max(...week.map(freeMinutes))).toBeLessThanOrEqual(1440);
      expect(readWeek(formatWeek(week))).toEqual(week);
    },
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
    ["8-14 feb", "2027-02-08..2027-02-14", "mon, wed to next friday", "8 feb for 2 weeks"],
    (text) => {
      for (const { from, to } of readDays(text, TODAY)) {
        expect(isDay(from) && isDay(to) && from <= to).toBe(true);
      }
    },
  ],
  [
    "a title's phrase",
    ["Pay every month from 1 feb 5m", "Go on sat 2-3pm", "Gym (Tue and Thu, 45 min)"],
    (text) => {
      const { by, on, from, until, at = "00:00" } = readTitle(text, { today: TODAY }).read;
      expect([by, on, from, until].filter((day) => day && !(isDay(day) && day >= TODAY))).toEqual(
        [],
      );
      expect(at).toMatch(TIME);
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
      if (!deadline) throw refusal();
      expect(isDay(deadline) && deadline >= TODAY).toBe(true);
    },
  ],
  [
    "a model's reply",
    [JSON.stringify(PLAN)],
    (text) => makePlan(BRIEF, "simple", scriptedModel(text, text)),
  ],
  [
    "a small model's list",
    ["1. **Mix**: Stir it. (5 min)\n2. **Let it dry**\n   Wait 2-3 days. [1 hour]\n"],
    (text) =>
      makePlan(BRIEF, "simple", { ...scriptedModel(text, "No", "Desk work."), compact: true }),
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
