import { TaskHelperError } from "../errors.ts";
import type { Message, Model, ModelRequest, Reply } from "../model/model.ts";
import type { Plan } from "../plan/plan.ts";
import { notice, type RunOptions } from "../progress.ts";

const PROBLEMS_LISTED = 12;
const LONGEST_WORD = 20;
/** The chance given to a word that is not among the likeliest, so that odds stay finite. */
const UNLISTED = 1e-6;
const KEPT = "The draft could not be improved, and is kept.";

export type Checked<T> = { value: T } | { problems: string[]; hint?: string };

/** A request, and how to read its reply. */
export interface Question<T> {
  stage: "outline" | "steps" | "review" | "revision" | "safety";
  request: ModelRequest;
  read: (text: string, odds?: Reply["odds"]) => Checked<T>;
  /** The titles of the whole steps in a reply that is still arriving. */
  titlesIn?: (text: string) => string[];
  isEnough?: (text: string) => boolean;
  /** A notice of what `read` leaves out of a reply that it accepts. */
  leftOutOf?: (text: string) => string | undefined;
}

export interface Answer<T> {
  value: T;
  /** The conversation up to and including the reply, for a further question. */
  messages: Message[];
}

/** The requests that go into one plan or revision. */
export interface Interview {
  /** Asks, and asks once more with a list of the problems if the reply has any. */
  ask: <T>(question: Question<T>) => Promise<Answer<T>>;
  /** Asks once, for something that the plan can do without. A failure is announced. */
  tryAsking: <T>(question: Question<T>) => Promise<Answer<T> | undefined>;
  spent: () => Required<Pick<Plan, "model" | "usage">>;
}

export function interview(model: Model, options: RunOptions): Interview {
  const replies: Reply[] = [];

  async function send<T>(
    { request, read, titlesIn, isEnough, leftOutOf }: Question<T>,
    stage: Question<T>["stage"] | "repair",
  ): Promise<{ checked: Checked<T>; messages: Message[] }> {
    let shown = -1;
    const onText = (text: string): void => {
      const titles = titlesIn?.(text) ?? [];
      if (titles.length === shown) return;
      shown = titles.length;
      options.onProgress?.({ type: "steps", count: shown, titles });
    };
    options.onProgress?.({ type: "stage", stage });
    const reply = await model.generate(request, { ...options, onText, isEnough });
    replies.push(reply);
    // Gemini refuses an empty turn.
    const said: Message = { role: "model", text: reply.text.trim() || "(nothing)" };
    const checked = read(reply.text, reply.odds);
    const leftOut = "value" in checked && leftOutOf?.(reply.text);
    if (leftOut) notice(options, leftOut);
    return { checked, messages: [...request.messages, said] };
  }

  return {
    async ask(question) {
      let { checked, messages } = await send(question, question.stage);
      if ("problems" in checked) {
        const repair = followUp(question, messages, repairPrompt(checked.problems, checked.hint));
        ({ checked, messages } = await send(repair, "repair"));
      }
      if ("value" in checked) return { value: checked.value, messages };
      throw new TaskHelperError(
        "model",
        `${replies.at(-1)!.model} gave no usable plan, even when asked to repair it (${checked.problems.slice(0, 3).join("; ")}).`,
        "Nothing was saved. Try again, or choose another model.",
        { remedy: "other-model" },
      );
    },
    async tryAsking(question) {
      try {
        const { checked, messages } = await send(question, question.stage);
        if ("value" in checked) return { value: checked.value, messages };
        notice(options, `${KEPT} In the reply, ${checked.problems[0]}.`);
      } catch (error) {
        options.signal?.throwIfAborted();
        if (!(error instanceof TaskHelperError)) throw error;
        notice(options, `${KEPT} ${error.message}`);
      }
      return undefined;
    },
    spent: () => ({
      model: replies.at(-1)!.model,
      usage: {
        requests: replies.length,
        inputTokens: replies.reduce((sum, { usage }) => sum + usage.inputTokens, 0),
        outputTokens: replies.reduce((sum, { usage }) => sum + usage.outputTokens, 0),
      },
    }),
  };
}

/** Its value is the log-odds of Yes: infinite where a server gives only the word, or else none. */
export function yesOrNo(
  stage: Question<unknown>["stage"],
  text: string,
): Question<number | undefined> {
  const messages: Message[] = [{ role: "user", text: `Answer Yes or No.\n${text}` }];
  const wordIn = (reply: string): string | undefined =>
    /^\W*(yes|no)\b/i.exec(reply)?.[1]?.toLowerCase();
  return {
    stage,
    request: { system: "", messages, temperature: 0, wantsOdds: true },
    isEnough: (reply) => !!wordIn(reply) || reply.length > LONGEST_WORD,
    read(reply, odds = []) {
      const [yes, no] = ["yes", "no"].map((word) =>
        odds.reduce(
          (sum, each) => sum + (wordIn(each.token) === word ? Math.exp(each.logprob) : 0),
          0,
        ),
      );
      if (yes! + no! > 0) return { value: Math.log((yes! + UNLISTED) / (no! + UNLISTED)) };
      return { value: { yes: Infinity, no: -Infinity }[wordIn(reply) ?? ""] };
    },
  };
}

/** The same question again, after a conversation and one more message. */
export function followUp<T>(question: Question<T>, earlier: Message[], text: string): Question<T> {
  const messages: Message[] = [...earlier, { role: "user", text }];
  return { ...question, request: { ...question.request, messages } };
}

export function repairPrompt(problems: string[], hint = ""): string {
  const list = problems.slice(0, PROBLEMS_LISTED).map((problem) => `- ${problem}`);
  return `That reply has problems:\n${list.join("\n")}\nSend all of it again, with them fixed.\n${hint}`.trim();
}
