// Each tool costs its words in every request, so related commands share one.
import * as z from "zod";
import { freeView } from "../app/availability.ts";
import { type Effects, effectsOf, type StepOutcome } from "../app/change.ts";
import { type ChangeView, changeView, ticksView } from "../app/edit-views.ts";
import { TaskHelperError } from "../errors.ts";
import { refOf } from "../plan/plan.ts";
import { behind, namedStep } from "./plan-tools.ts";
import { length, typedStep } from "./step-arguments.ts";
import { defineTool } from "./tool.ts";

const SHIFTS_TOLD = 10;

const text = z.string().optional();
const ref = z.string().describe('Its ref, "3.2", or words of its title');

const changed = {
  summary: z.string(),
  shifts: z.array(z.object({ ref: z.string(), was: z.string(), date: z.string() })),
  behind: z.array(behind),
};
const stepChanged = { ...changed, ref: z.string().optional(), date: text };

function told(effects: Effects): ChangeView {
  const view = changeView(effects);
  return { ...view, shifts: view.shifts.slice(0, SHIFTS_TOLD) };
}

function toldOfStep(outcome: StepOutcome): z.input<z.ZodObject<typeof stepChanged>> {
  const name = refOf(outcome.plan, outcome.step);
  return { ...told(outcome), ref: name, date: outcome.agenda.slotsOf(name)[0]?.date };
}

export const EDIT_TOOLS = [
  defineTool({
    name: "complete_step",
    description:
      "Tick off a step, or one session of a routine, only when the user says that they have done or skipped it.",
    example: { said: "I have finished step 3.2", args: { step: "3.2" } },
    effect: "adds",
    isIdempotent: false,
    input: {
      step: ref,
      skip: z.boolean().optional().describe("True if it was skipped"),
      on: text.describe("The day, if not today"),
      took: length.optional().describe("Minutes it really took"),
      part: length.optional().describe("Minutes worked, if it is not finished"),
      end: z.boolean().optional().describe("Ends a routine for good"),
      reopen: z.boolean().optional(),
    },
    output: {
      ...changed,
      steps: z.array(namedStep.extend({ status: z.string(), changed: z.boolean() })),
      unblocked: z.array(namedStep),
      needless: z.array(namedStep).describe("Open steps that only led to it: offer to skip them"),
    },
    async run({ step, reopen, ...tick }, { app, options }) {
      const ticks = await app.tickSteps([step], {
        ...options,
        ...tick,
        undo: reopen,
      });
      return { ...ticksView(ticks), ...told(ticks) };
    },
  }),

  defineTool({
    name: "add_step",
    description: "Add one task or routine to a plan, or to the Inbox.",
    example: { said: "Add: ring the vet", args: { title: "Ring the vet" } },
    effect: "adds",
    isIdempotent: false,
    input: { ...typedStep, title: z.string(), plan: z.int().optional() },
    output: stepChanged,
    run: async ({ title, ...fields }, { app, options }) =>
      toldOfStep(await app.addStep(title, { ...options, ...fields })),
  }),

  defineTool({
    name: "move_step",
    description: "Put a step off to a date, or move a fixed step or one session of a routine.",
    example: { said: "Move the dentist to Monday", args: { step: "dentist", to: "Monday" } },
    effect: "overwrites",
    isIdempotent: false,
    input: {
      step: ref,
      to: z.string(),
      from: text.describe("The session's day; by default the one due or just missed"),
    },
    output: stepChanged,
    run: async ({ step, to, from }, { app, options }) =>
      toldOfStep(await app.moveStep(step, to, { ...options, from })),
  }),

  defineTool({
    name: "edit_step",
    description: 'Change or delete a step. "none" clears a value.',
    example: { said: "Step 3.2 takes an hour", args: { step: "3.2", minutes: 60 } },
    effect: "overwrites",
    input: {
      step: ref,
      ...typedStep,
      delete: z.boolean().optional(),
    },
    output: stepChanged,
    async run({ step, delete: deletes, ...fields }, { app, options }) {
      if (deletes && Object.keys(fields).length > 0) {
        throw new TaskHelperError("input", "A step cannot be both changed and deleted.", "Do one.");
      }
      return deletes
        ? told(await app.deleteSteps([await app.findStep(step)], options))
        : toldOfStep(await app.editStep(step, { ...options, ...fields }));
    },
  }),

  defineTool({
    name: "edit_plan",
    description:
      'Change a plan\'s title, deadline (by) or start (from), or archive it. "none" clears a date.',
    example: { said: "Plan 2 is now due on 1 June", args: { id: 2, by: "1 June" } },
    effect: "overwrites",
    input: {
      id: z.int(),
      title: text,
      by: text,
      from: text,
      priority: text.describe("high, normal or low"),
      archived: z.boolean().optional(),
    },
    output: changed,
    run: async ({ id, ...fields }, { app, options }) =>
      told(await app.editPlan(id, { ...options, ...fields })),
  }),

  defineTool({
    name: "revise_plan",
    description:
      "Have a plan's open work replanned after a setback or a change of mind, or one step broken down.",
    example: { said: "Replan plan 2, I was ill", args: { id: 2, note: "I was ill" } },
    effect: "overwrites",
    isIdempotent: false,
    input: {
      id: z.int(),
      note: text.describe("What has happened, or what should change"),
      by: text.describe("A new deadline, if the user gave one"),
      step: z.int().optional().describe("To break down step 3.2, this is 2"),
    },
    output: { ...changed, steps: z.array(namedStep.extend({ kind: z.string() })) },
    async run({ id, ...request }, { app, options }) {
      const revision = await app.revisePlan(id, { ...options, ...request });
      const { plan, earlier, agenda, applied, differences } = revision;
      const summary = applied ? `Revised plan ${id}.` : `Nothing changed in plan ${id}.`;
      const steps = differences
        .filter((each) => "step" in each)
        .map(({ kind, step }) => ({ kind, ref: refOf(plan, step), title: step.title }));
      return { ...told(effectsOf(summary, earlier, agenda)), steps };
    },
  }),

  defineTool({
    name: "free_time",
    description: "Set the user's weekly free time or days away. With no arguments, read them.",
    example: { said: "I am away 8-14 feb", args: { away: "8-14 feb" } },
    effect: "overwrites",
    input: {
      week: text.describe(
        'Replaces the whole week: "mon-fri=18:00-20:00 sat,sun=3h". Or one day: "tomorrow=7h"',
      ),
      margin: text.describe("Time to keep clear around busy events"),
      away: text.describe('Days with no free time: "today", "8-14 feb"'),
      back: text.describe("Days away to give back"),
    },
    output: {
      ...z.object(changed).partial().shape,
      minutes: z.record(z.string(), z.number()),
      hours: z.record(z.string(), z.array(z.string())).optional(),
      assumed: z.boolean(),
      dates: z.record(z.string(), z.string()).optional(),
      margin: z.number().optional(),
      away: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
    },
    async run({ week, margin, away, back }, { app, options }) {
      // No calendars: a model must not name a file or an address for us to read.
      const time = await app.freeTime({ week, margin, away, back }, options);
      return { ...freeView(time), ...(time.effects && told(time.effects)) };
    },
  }),

  defineTool({
    name: "undo",
    description: "Take back the last change to plans, free time or days away, when the user asks.",
    example: { said: "Undo that", args: {} },
    effect: "overwrites",
    isIdempotent: false,
    input: { redo: z.boolean().optional().describe("Brings back what undo took") },
    output: changed,
    run: async ({ redo }, { app, options }) => told(await (redo ? app.redo : app.undo)(options)),
  }),
];
