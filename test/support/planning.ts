import { appWith } from "./app.ts";
import { scriptedModel } from "./scripted-model.ts";

/**
 * The application with a scripted model of this size. `said` is the last message of a request.
 * A question of yes or no is answered by `judge` and kept in `questions`, outside the script.
 * So is the request to describe a job, by `description`.
 */
export function planning(
  replies,
  { entries = [], billions, judge = () => "No", description = "The job is that." } = {},
) {
  const scripted = scriptedModel(...replies);
  const questions = [];
  const model = {
    ...scripted,
    describe: async () => ({ billions }),
    async generate(request) {
      if (request.replyStart === "The job is") return scriptedModel(description).generate(request);
      if (!request.wantsOdds) return scripted.generate(request);
      questions.push(request.messages[0].text);
      const answer = judge(questions.at(-1));
      const reply = await scriptedModel(answer.text ?? answer).generate(request);
      return { ...reply, odds: answer.odds };
    },
  };
  const user = appWith(entries, { model: async () => model });
  return {
    ...user,
    model,
    questions,
    said: (at) => model.requests[at].messages.at(-1).text,
    plan: async ({ goal = "Run", ...options } = {}) =>
      (await user.app.planGoal(goal, { ...user.run, ...options })).plan,
  };
}

/** A judge that says Yes to the questions that match. */
export const yesTo = (pattern) => (question) => (pattern.test(question) ? "Yes" : "No");

export const list = (...items) => items.map((item, at) => `${at + 1}. ${item}`).join("\n");
