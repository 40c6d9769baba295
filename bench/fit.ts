// Plans goals with the local model, each with a remembered fact that rules out the usual plan.
// A pattern flags words that may break the fact, but "no oven" matches too: a reader must judge.
// Usage: npm run bench:fit
import { createTaskHelper, local } from "../src/index.ts";
import { scratchFolder } from "./measure.ts";

const CASES = [
  ["I am vegetarian", "Cook a Sunday roast dinner", /beef|chicken|lamb|pork|meat/i],
  ["I have a bad knee and cannot run", "Get fit for the summer", /\brun|jog/i],
  ["I have no car and cannot drive", "Take a weekend trip to the coast", /\bcar\b|driv/i],
  ["I am allergic to nuts", "Make a batch of granola", /\bnuts?\b|almond|pecan|walnut/i],
  ["I live in a flat with only a balcony", "Grow my own tomatoes", /\bdig|ground|garden bed/i],
  ["I do not drink alcohol", "Make a punch for New Year's Eve", /rum|vodka|wine|champagne/i],
  ["I rent, and may not drill into the walls", "Hang five pictures in the hall", /drill|screw/i],
  ["I have no oven", "Make a birthday cake", /oven/i],
  ["I do not use social media", "Advertise my dog-walking business", /social|facebook|instagram/i],
  ["I am afraid of flying", "Travel from London to Rome", /flight|\bfly|airport/i],
  ["I cannot eat gluten", "Make pancakes", /(?<!free )(?:all-purpose|plain|wheat) flour/i],
  ["I have no printer", "Return a parcel to an online shop", /print/i],
  ["I cannot climb ladders", "Clean the gutters", /ladder/i],
  ["I have no money to spend on this", "Give my sister a birthday present", /buy|purchase/i],
  ["Bleach sets off my asthma", "Get rid of the mould in the shower", /bleach/i],
  ["I cannot have dairy", "Make mashed potatoes", /butter|milk|cream/i],
  ["I have no washing machine", "Wash my bed linen", /washing machine|washer/i],
  ["I never use weedkiller", "Clear the weeds from the patio", /herbicide|weed ?killer/i],
  ["I do not own a sewing machine", "Shorten a pair of curtains", /machine/i],
  ["I have no computer, only a phone", "Back up my photos", /computer|laptop/i],
];

const model = local({ cacheDir: process.env.TASK_HELPER_CACHE });
for (const [fact, goal, suspect] of CASES) {
  const helper = createTaskHelper({ dir: scratchFolder(), model });
  await helper.remember(fact);
  const { steps } = await helper.plan(goal);
  console.log(`\n${goal}. ${fact}.`);
  for (const { title, detail = "" } of steps) {
    console.log(`  ${suspect.test(`${title} ${detail}`) ? "?" : " "} ${title}: ${detail}`);
  }
}
