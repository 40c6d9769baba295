import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findJson } from "../../src/planner/find-json.ts";
import { makePlan } from "../../src/planner/planner.ts";
import { ASSUMED_WEEK } from "../../src/time/week.ts";
import { PLAN, planOf, step } from "../support/replies.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const BRIEF = {
  goal: "Run",
  today: "2027-01-04",
  timeZone: "UTC",
  time: { week: ASSUMED_WEEK },
};
const JSON_PLAN = JSON.stringify(PLAN);

describe("the planner", () => {
  it.each([
    `\`\`\`json\n${JSON_PLAN}\n\`\`\``,
    `thought${JSON_PLAN}`,
    `Here is {your} plan: ${JSON_PLAN} Enjoy :}`,
    `<think>Perhaps {"steps": [</think>${JSON_PLAN}`,
    JSON.stringify(planOf(PLAN.steps.map((each) => ({ ...each, on: null, waitDays: null })))),
  ])("accepts reply %# with no extra request", async (reply) => {
    expect((await makePlan(BRIEF, "simple", scriptedModel(reply))).steps).toHaveLength(3);
  });

  it.each([
    [planOf([step(1, { after: [2] }), step(2)]), "form a cycle"],
    [planOf([step(1, { after: [1] })]), "form a cycle"],
    [planOf([step(1, { after: [9] })]), "step 9, which does not exist"],
    [planOf([step(1), step(1)]), "share an id"],
    [planOf([step(1, { on: "2027-02-30" })]), "not a real date"],
    [planOf([step(1, { on: "2027-01-03" })]), "in the past"],
    [planOf([step(1, { on: "2027-03-02" }), step(2, { on: "2027-03-01" })]), "dated before step 1"],
    [planOf([step(1)], { deadline: "soon" }), "not a real date"],
    [planOf([step(1, { minutes: 0 })]), "takes 0 minutes"],
    [planOf([step(1, { minutes: 6000 })]), "takes 6000 minutes"],
    [planOf([step(1, { waitDays: -1 })]), "waits -1 days"],
    [planOf([step(1, { title: " … " })]), "no title"],
    [planOf([]), "no steps"],
    [planOf(Array.from({ length: 201 }, (_, at) => step(at + 1))), "limit of 200"],
    [JSON_PLAN.slice(0, -2), "not a complete JSON object"],
  ])("asks once for a repair of case %#, naming the problem", async (bad, problem) => {
    const model = scriptedModel(bad, PLAN);
    expect((await makePlan(BRIEF, "simple", model)).usage.requests).toBe(2);
    expect(model.requests[1].messages.at(-1).text).toContain(problem);
    await expect(makePlan(BRIEF, "simple", scriptedModel(bad, bad))).rejects.toMatchObject({
      code: "model",
    });
  });

  it("numbers the steps itself, and lets no model finish one", async () => {
    const reply = planOf([step(10, { after: [], status: "done" }), step(7, { after: [10, 10] })]);
    expect((await makePlan(BRIEF, "simple", scriptedModel(reply))).steps).toMatchObject([
      { id: 1, status: "open" },
      { id: 2, after: [1] },
    ]);
  });

  it("chains a compact model's steps and drops those that it only restated", async () => {
    const titles = ["Run 2 km", "Run 3 km", "Season the chicken", "Season the chicken again"];
    const steps = titles.map((title) => ({ title, minutes: 20 }));
    const reply = {
      assumptions: ["You have shoes"],
      phases: ["Start", "Go on"].map((name) => ({ name, steps })),
    };
    const plan = await makePlan(BRIEF, "simple", { ...scriptedModel(reply), compact: true });
    expect(plan.steps.map(({ title, after }) => [title, after])).toEqual([
      ["Run 2 km", []],
      ["Run 3 km", [1]],
      ["Season the chicken", [2]],
    ]);
  });

  it("drops notes that a compact model copied from its example, and mends a cut one", async () => {
    const phases = ["Start", "Go on", "Finish"];
    const outline = {
      constraints: ["Needs shoes"],
      phases,
      risks: ["A price set too high draws no offers."],
    };
    const steps = ["Run 2 km", "Run 3 km"].map((title) => ({ title, minutes: 20 }));
    const model = scriptedModel(outline, {
      assumptions: [`You have ${"a screwdriver, ".repeat(20)}`.slice(0, 160)],
      phases: phases.map((name) => ({ name, steps })),
    });
    const plan = await makePlan(BRIEF, "reasoned", { ...model, compact: true });
    expect(plan.risks).toEqual([]);
    expect(plan.assumptions).toEqual([expect.stringMatching(/, a screwdriver…$/)]);
    expect(model.requests[1].messages.at(-1).text).toMatch(/It takes: Needs shoes\nPhases: Start/);
  });

  it("never takes a compact model's copy of its example for a plan of another goal", async () => {
    const steps = ["Run 2 km", "Run 3 km"].map((title) => ({ title, minutes: 20 }));
    const own = {
      assumptions: ["You have shoes"],
      phases: ["Start", "Go on"].map((name) => ({ name, steps })),
    };
    const planWith = (model, goal = "Run") =>
      makePlan({ ...BRIEF, goal }, "simple", { ...model, compact: true });
    const first = scriptedModel(own);
    await planWith(first);
    const example = first.requests[0].messages[1].text;

    expect((await planWith(scriptedModel(example, own))).steps[0].title).toBe("Run 2 km");
    await expect(planWith(scriptedModel(example, example))).rejects.toThrow("another goal");
    expect((await planWith(scriptedModel(example), "Sell my bike")).usage.requests).toBe(1);
  });

  it("finds any object among words, and never takes a part of one for the whole", () => {
    const words = fc.string().filter((text) => !text.includes("{"));
    const object = fc.dictionary(
      fc.stringMatching(/^[a-z]+$/),
      fc.array(fc.record({ a: fc.string() })),
      { minKeys: 1 },
    );
    const property = fc.property(words, object, words, fc.nat(), (before, value, after, cut) => {
      const json = JSON.stringify(value);
      expect(JSON.stringify(findJson(before + json + after))).toBe(json);
      expect(findJson(before + json.slice(0, cut % json.length))).toBeUndefined();
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
