import { appWith } from "./app.ts";
import { scriptedModel } from "./scripted-model.ts";

/** The application with a scripted model of this size. `said` is the last message of a request. */
export function planning(replies, { entries = [], billions } = {}) {
  const model = { ...scriptedModel(...replies), describe: async () => ({ billions }) };
  const user = appWith(entries, { model: async () => model });
  return {
    ...user,
    model,
    said: (at) => model.requests[at].messages.at(-1).text,
    plan: async ({ goal = "Run", ...options } = {}) =>
      (await user.app.planGoal(goal, { ...user.run, ...options })).plan,
  };
}
