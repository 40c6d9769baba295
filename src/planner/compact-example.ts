// The one worked example from which a small model learns the manner. It is never shown or saved.
import { dataBlock, type Message } from "../model/model.ts";
import { type Brief, describeBrief } from "./brief.ts";

const EXAMPLE_GOAL = "Goal: sell my old bicycle";

const EXAMPLE_OUTLINE = {
  constraints: ["Needs degreaser, a tyre pump, Allen keys, photos and an online advert"],
  phases: ["Get it ready", "Advertise it", "Close the sale"],
  risks: ["A price set too high draws no offers"],
};

const EXAMPLE_PLAN = {
  assumptions: ["You have a bike that still rides", "You have a tyre pump and Allen keys"],
  phases: [
    {
      name: "Get it ready",
      steps: [
        { title: "Wash the frame and degrease the chain", minutes: 45 },
        { title: "Pump up the tyres and adjust both brakes", minutes: 20 },
      ],
    },
    {
      name: "Advertise it",
      steps: [
        { title: "Compare five similar bikes online to set a price", minutes: 30 },
        { title: "Take six photos against a plain wall", minutes: 15 },
        { title: "Post an advert with the frame size and price", minutes: 20 },
      ],
    },
    {
      name: "Close the sale",
      steps: [
        { title: "Meet the buyer in a public place for a test ride", minutes: 60 },
        { title: "Collect the payment and sign a receipt", minutes: 10 },
      ],
    },
  ],
};

// With facts, the example shows a plan that bends to a fact, and says so first.
const FIT = "The plan must suit that.";
const EXAMPLE_MEMORY = `What you know about me:\n${dataBlock("memory", "- I never use the internet")}`;
const INSTEAD = "You never use the internet, so the plan uses a shop window card instead";

const FITTED_OUTLINE = {
  ...EXAMPLE_OUTLINE,
  constraints: [INSTEAD, "Needs degreaser, a tyre pump, Allen keys and a card"],
};

const FITTED_PLAN = {
  assumptions: [INSTEAD],
  phases: EXAMPLE_PLAN.phases.with(1, {
    name: "Advertise it",
    steps: [
      { title: "Ask at a repair shop what it is worth", minutes: 30 },
      { title: "Put a card with the price in a shop window", minutes: 20 },
    ],
  }),
};

const EXAMPLE_NOTES = new Set(
  [EXAMPLE_OUTLINE, FITTED_OUTLINE]
    .flatMap(({ constraints, risks }) => [...constraints, ...risks])
    .concat(EXAMPLE_PLAN.assumptions),
);

const EXAMPLE_TITLES = new Set(
  [...EXAMPLE_PLAN.phases, ...FITTED_PLAN.phases].flatMap(({ steps }) =>
    steps.map(({ title }) => title),
  ),
);

const withoutStop = (text: string): string => text.replace(/\.$/, "");

export const isFromExample = (note: string): boolean => EXAMPLE_NOTES.has(withoutStop(note));

/** A few of the example's steps suit any sale. Most of them suit only its own goal. */
export function copiesExample(goal: string, steps: { title: string }[]): boolean {
  const copied = steps.filter(({ title }) => EXAMPLE_TITLES.has(withoutStop(title)));
  return copied.length > steps.length / 2 && !/bicycle|bike/i.test(goal);
}

/** The example as an earlier exchange, and then the real request. */
export function afterExample(brief: Brief, wanted: "outline" | "plan", task = ""): Message[] {
  const exchange = (asked: string, example: object, message: string): Message[] => [
    { role: "user", text: asked },
    { role: "model", text: JSON.stringify(example) },
    { role: "user", text: message },
  ];
  if (!brief.hasFacts) {
    return exchange(
      EXAMPLE_GOAL,
      wanted === "plan" ? EXAMPLE_PLAN : EXAMPLE_OUTLINE,
      describeBrief(brief) + task,
    );
  }
  // A fact is heeded only when it is the last thing that the model reads.
  return exchange(
    `${EXAMPLE_GOAL}\n${EXAMPLE_MEMORY}\n${FIT}`,
    wanted === "plan" ? FITTED_PLAN : FITTED_OUTLINE,
    `${describeBrief({ ...brief, memory: undefined })}${task}\n${brief.memory}\n${FIT}`,
  );
}
