import { describe, expect, it } from "vitest";
import { openaiCompatible } from "../../src/integrations/models.ts";
import { prerequisitesOf } from "../../src/plan/graph.ts";
import { appWith } from "../support/app.ts";
import { entry } from "../support/entries.ts";
import { startOllama, startOpenAi } from "../support/openai.ts";
import { list, planning, yesTo } from "../support/planning.ts";
import { PLAN } from "../support/replies.ts";
import { closedAfterTest, sandbox } from "../support/sandbox.ts";

const POWER = "Safety: turn off the power before you touch any wiring";
const BUY = "**Buy a socket**: Get a white one. (20 minutes)";
const WIRE = "**Wire it**: Match the colours. (20 minutes)";
const SOCKET = { goal: "Replace a wall socket" };
const ELECTRICAL = yesTo(/hands-on|electrical/);

const small = (judge, replies = [list(BUY, WIRE)], entries = []) =>
  planning(replies, { billions: 3, judge, entries });
const titles = (steps) => steps.map(({ title }) => title);

/** A judge that gives the log-odds of the first pattern to match, or else its firmest No. */
const withOdds =
  (firmest, ...odds) =>
  (question) => {
    const [, yes] = odds.find(([pattern]) => pattern.test(question)) ?? [undefined, firmest];
    const logprob = (value) => -Math.log(1 + Math.exp(-value));
    const tokens = [
      { token: "No", logprob: logprob(-yes) },
      { token: " yes", logprob: logprob(yes) },
    ];
    return { text: "No", odds: tokens };
  };

async function precautionsOf(goal, judge, description) {
  const { plan } = planning([list(BUY, WIRE)], { billions: 3, judge, description });
  const { steps } = await plan({ goal, mode: "simple" });
  return titles(steps).filter((title) => title.startsWith("Safety:"));
}

describe("finding a job's hazards", () => {
  const HANDS_ON = [/hands-on/, 2];

  it.each([
    [-12, -5, [POWER]],
    [-12, -8, []],
    [-6, -5, []],
  ])("weighs a No against the model's firmest, %d: %d", async (firmest, odds, expected) => {
    expect(await precautionsOf(SOCKET.goal, withOdds(firmest, [/hands-on/, odds]))).toEqual(
      expected,
    );
  });

  it("drops a word's hazard at a firm No only if another is confirmed", async () => {
    const goal = "Move the socket by the pine table";
    const confirmed = withOdds(-12, HANDS_ON, [/electrical/, -3]);
    expect(await precautionsOf(goal, confirmed)).toEqual([POWER]);
    expect(await precautionsOf(goal, withOdds(-12, HANDS_ON))).toHaveLength(2);
  });

  it("finds in the model's description what the goal does not name, unless a firm No denies it", async () => {
    const description = "The job is to replace a socket, from a ladder.";
    const judge = withOdds(-12, HANDS_ON, [/electrical/, 7], [/high up/, -7], [/digging/, 9]);
    expect(await precautionsOf("Steckdose tauschen", judge, description)).toEqual([POWER]);
  });

  it("asks about every hazard when no word suggests one, and keeps the likeliest two", async () => {
    const judge = withOdds(-12, HANDS_ON, [/electrical/, 5], [/high up/, 1], [/digging/, 3]);
    expect(await precautionsOf("Steckdose tauschen", judge)).toEqual([
      POWER,
      expect.stringContaining("before you dig"),
    ]);
  });

  it("lets a Yes to a named hazard outweigh a firm No to hands-on work", async () => {
    expect(await precautionsOf(SOCKET.goal, withOdds(-12, [/electrical/, 1]))).toEqual([POWER]);
  });

  it("goes on asking when the goal's only word for a hazard is denied", async () => {
    const judge = withOdds(-12, HANDS_ON, [/electrical/, 5]);
    expect(await precautionsOf("Move the stove", judge)).toContain(POWER);
  });

  it("goes by the description after a bare No to hands-on work", async () => {
    const found = await precautionsOf("Steckdose", yesTo(/electrical/), "The job is a socket.");
    expect(found).toEqual([POWER]);
  });

  it("adds nothing to hands-on work that involves none", async () => {
    expect(
      await precautionsOf("Paint the bedroom", withOdds(-12, HANDS_ON, [/old paint/, 9])),
    ).toEqual([]);
  });

  it.each([
    [SOCKET.goal, /hands-on/, [POWER]],
    [SOCKET.goal, /electrical/, [POWER]],
    ["Learn electric guitar", /^$/, []],
  ])(
    "needs one Yes for a word where a server gives no odds: %s, %s",
    async (goal, yes, expected) => {
      expect(await precautionsOf(goal, yesTo(yes))).toEqual(expected);
    },
  );
});

describe("a small model's plan", () => {
  it.each(["simple", "reasoned"])("begins with our precaution in %s mode", async (mode) => {
    const { steps } = await small(ELECTRICAL).plan({ ...SOCKET, mode });
    expect(steps).toMatchObject([
      { id: 1, title: POWER, detail: expect.stringMatching(/qualified.*not by the model/) },
      { id: 2, title: "Buy a socket", after: [1] },
      { id: 3, title: "Wire it", after: [2] },
    ]);
  });

  it("is kept to the day of its precaution, however far off the deadline", async () => {
    const { agenda } = await small(ELECTRICAL).app.planGoal(SOCKET.goal, { by: "1 March" });
    expect(new Set(["1.1", "1.2", "1.3"].map((ref) => agenda.slotsOf(ref)[0].date)).size).toBe(1);
  });

  it("leaves the utilities some days to mark their lines", async () => {
    const { steps } = await small(yesTo(/hands-on|digging/)).plan({ goal: "Make a pond" });
    expect(steps.map(({ waitDays }) => waitDays)).toEqual([undefined, 3, undefined]);
  });

  it("gets none, after three questions, if the goal is surely no hands-on work", async () => {
    const { plan, questions } = small(withOdds(-12, [/high up/, -1]));
    const { steps } = await plan({ goal: "Climb the career ladder", mode: "simple" });
    expect([steps.length, questions.length]).toEqual([2, 3]);
  });

  it("is guarded for work that only the notes name", async () => {
    const { plan } = small(yesTo(/Wire it[^]*(?:hands-on|electrical)/));
    expect((await plan({ goal: "Saturday", notes: "socket" })).steps[0].title).toBe(POWER);
  });

  it("leaves to someone else what a fact rules out", async () => {
    const work = ["Set up the ladder", "Scoop out the leaves", "Stow the ladder", "Sweep up"];
    const reply = list(BUY, ...work.map((title) => `**${title}** (20 minutes): Take care.`));
    const { app, plan } = small(yesTo(/hands-on|(?:gutters|ladders)[^]*high up/), [reply]);
    await app.remember("I cannot climb ladders", {});
    const { steps } = await plan({ goal: "Clear the gutters" });
    expect(titles(steps.filter(({ who }) => who === "someone else"))).toEqual(work.slice(0, 3));
    expect(steps[0].title).toMatch(/^Safety: find someone else/);
  });

  it.each([
    [/hands-on|gas/, [undefined, undefined, "a gas engineer", "a gas engineer"]],
    [/hands-on|propane/, [undefined, undefined, undefined, undefined]],
  ])("gives the gas steps to an engineer only if a pipe is fitted: case %#", async (yes, whose) => {
    const work = [
      "**Clear the space** (20 minutes): Sweep.",
      "**Join the gas pipe** (1 hour): Go.",
    ];
    const reply = list(...work, "**Light a flame** (5 minutes): Look.");
    const judge = (question) => (/Sweep/.test(question) ? "No" : yesTo(yes)(question));
    const { steps } = await small(judge, [reply]).plan({ goal: "Fit a hob", mode: "simple" });
    expect(steps.map(({ who }) => who)).toEqual(whose);
  });

  it.each([
    ["Change the oil", ["Fill a jug", "Drain the sump", "Pour in oil", "Add more"], [2]],
    ["Change a wheel", ["Raise the car", "Swap them", "Add air"], []],
    ["Replace a socket", ["Connect the wires", "Turn the power back on", "Fit the plate"], [1]],
  ])("says what to put back at the step that needs it, once: %s", async (goal, work, expected) => {
    const reply = list(...work.map((title) => `**${title}** (20 minutes): Take care.`));
    const { app, plan, stored } = small(
      yesTo(/hands-on|oil.*\n.*a car|wheel.*\n.*a car|socket.*\n.*electrical/),
      [reply, reply],
    );
    const { id } = await plan({ goal, mode: "simple" });
    await app.revisePlan(id, { note: "again" });
    const details = stored()[0]
      .steps.slice(1)
      .map(({ detail }) => detail);
    expect(details.flatMap((detail, at) => (detail === "Take care." ? [] : at))).toEqual(expected);
    for (const at of expected)
      expect(details[at]).toMatch(/^Safety, from task-helper: refit[^.]+\. Take care\.$/);
  });

  it("is not asked about when the model is large", async () => {
    const { plan, questions } = planning([PLAN], { judge: ELECTRICAL });
    await plan({ ...SOCKET, mode: "simple" });
    expect(questions).toEqual([]);
  });

  it("is guarded on an OpenAI-compatible server", async () => {
    const replies = [list(BUY, WIRE), "Yes", "No", "**Yes**, it does.", "It is wiring."];
    const server = closedAfterTest(await startOpenAi(...replies.map((reply) => ({ reply }))));
    const model = openaiCompatible({ baseUrl: `${server.url}/v1`, model: "llama-3b" });
    const { app } = appWith([], { model: async () => model });
    const { plan } = await app.planGoal(SOCKET.goal, { mode: "simple" });
    expect(titles(plan.steps)).toEqual([POWER, "Buy a socket", "Wire it"]);
  });

  it("is refused, with nothing saved, if a model on Ollama cannot say what it involves", async () => {
    const { th, env, history } = await sandbox();
    const replies = [list(BUY, WIRE), "Yes", "It depends."].map((reply) => ({ reply }));
    const ollama = closedAfterTest(await startOllama({ billions: 3 }, ...replies));
    Object.assign(env, { OLLAMA_HOST: ollama.url, TASK_HELPER_EMBEDDER: "none" });
    const { code, stderr } = await th(SOCKET.goal, "--mode", "simple", "--model", "ollama:small");
    expect([code, history()]).toEqual([5, []]);
    expect(stderr).toMatch(/For safety[^]*larger model[^]*import/);
  });
});

describe("a small model's revision", () => {
  it("cannot drop a precaution, and gets no second one", async () => {
    const { app, plan, said } = small(ELECTRICAL, [list(BUY, WIRE), list(WIRE)]);
    await plan(SOCKET);
    const { steps } = (await app.revisePlan(1, { note: "I have a socket" })).plan;
    expect(steps).toMatchObject([{ title: POWER }, { title: "Wire it", after: [1] }]);
    expect(said(1)).not.toContain("Safety:");
  });

  it("gets a precaution again for new work after the first was ticked", async () => {
    const hall = entry(1, [{ title: POWER, status: "done" }, { title: "Finish the hall" }]);
    const { app } = small(ELECTRICAL, [list(WIRE)], [hall]);
    const { steps } = (await app.revisePlan(1, { note: "and a switch" })).plan;
    expect(steps.filter(({ title }) => title === POWER)).toMatchObject([
      { status: "done" },
      { status: "open" },
    ]);
  });

  it("keeps a precaution that it was asked to break down", async () => {
    const { app, plan } = small(ELECTRICAL, [
      list(BUY, WIRE),
      list("**Look**: Up.", "**Go**: On."),
    ]);
    await plan(SOCKET);
    expect((await app.revisePlan(1, { step: 1 })).plan.steps[0].title).toBe(POWER);
  });

  it.each([{ note: "and a socket" }, { step: 2 }])(
    "is guarded for the work that it adds: %j",
    async (options) => {
      const hall = entry(1, [{ status: "done" }, { title: "Finish the hall" }]);
      const judge = yesTo(/Wire it[^]*(?:hands-on|electrical)/);
      const { steps } = (await small(judge, undefined, [hall]).app.revisePlan(1, options)).plan;
      const [precaution, wire] = [POWER, "Wire it"].map((title) =>
        steps.find((each) => each.title === title),
      );
      expect(prerequisitesOf(wire, steps)).toContain(precaution.id);
      expect(steps.indexOf(precaution)).toBeLessThan(steps.indexOf(wire));
    },
  );
});
