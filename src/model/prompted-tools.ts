// For a model that cannot call tools, or has no room for their schemas. It is first asked only which
// tool, if any, the user's message calls for, under a grammar, and then to answer with the result.
import * as z from "zod";
import { tryJson } from "../json.ts";
import {
  dataBlock,
  type Message,
  type Model,
  type ModelRequest,
  textOf,
  type ToolSpec,
} from "./model.ts";

const LONGEST_SAID = 1000;
const LONGEST_RESULT = 2000;
const NO_TOOL = ["Hello!", "Can I claim a taxi on expenses?", "How do I get better at chess?"];

/** A server may not hold its model to the schema. */
const choiceSchema = z.looseObject({ tool: z.string() }).catch({ tool: "none" });

export function withPromptedTools(model: Model): Model {
  return {
    ...model,
    async generate({ tools = [], ...request }, options = {}) {
      const newest = request.messages.at(-1);
      const said = newest?.role === "user" ? newest.text : undefined;
      // Asked for a name, a small model will make one up and save it.
      const offered = tools.filter(
        ({ effect }) => effect === "reads" || !/[?？]\s*$/.test(said ?? ""),
      );
      if (said !== undefined && offered.length > 0) {
        const reply = await model.generate(choiceRequest(offered, said), {
          ...options,
          onText: undefined,
        });
        const { tool: name, ...args } = choiceSchema.parse(tryJson(reply.text));
        const tool = offered.find((each) => each.name === name);
        if (tool && wasAskedFor(said, tool, args))
          return { ...reply, text: "", calls: [{ name, args }] };
      }
      return model.generate(
        { ...request, messages: withResultsAsContext(request.messages) },
        options,
      );
    },
  };
}

/** Whether a call's numbers, most of its last argument and some of any other are the user's own words. */
function wasAskedFor(said: string, { name, effect }: ToolSpec, args: object): boolean {
  // A key that comes with a fact is the model's name for it.
  const values = Object.entries(args)
    .filter(([key], _, all) => key !== "key" || all.length === 1)
    .map(([, value]) => String(value));
  if (values.length === 0 && effect === "reads") return true;
  const own = new Set(wordsOf(said));
  // A tool that takes nothing, such as undo, must be asked for by name.
  return (values.length > 0 ? values : [name]).map(wordsOf).every((words, at, all) => {
    const others = words.filter((word) => !own.has(word));
    const most = at === all.length - 1 ? words.length / 2 : words.length;
    return others.length < most && !others.some((word) => /^[\d.]+$/.test(word));
  });
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+(?:\.\d+)?/gu) ?? [];
}

function choiceRequest(tools: ToolSpec[], said: string): ModelRequest {
  const examples = tools.flatMap(({ name, example }, at) => [
    { said: example.said, choice: { tool: name, ...example.args } },
    ...(at % 3 === 0 && NO_TOOL[at / 3]
      ? [{ said: NO_TOOL[at / 3]!, choice: { tool: "none" } }]
      : []),
  ]);
  const shapeOf = ({ name, example }: Pick<ToolSpec, "name" | "example">): object => ({
    type: "object",
    required: ["tool", ...Object.keys(example.args)],
    additionalProperties: false,
    properties: {
      tool: { const: name },
      ...Object.fromEntries(
        Object.entries(example.args).map(([key, value]) => [
          key,
          typeof value === "number" ? { type: "integer" } : { type: "string", maxLength: 300 },
        ]),
      ),
    },
  });
  return {
    // With examples alone, a model begins a name of its own, and the grammar ends it as the wrong tool.
    system: [
      "Choose the one tool that the message calls for.",
      ...tools.map(({ name, description }) => `- ${name}: ${description.split(/[.,:] /, 1)[0]}`),
      "- none: Only for advice or small talk",
    ].join("\n"),
    messages: [
      ...examples.flatMap(({ said: text, choice }): Message[] => [
        { role: "user", text },
        { role: "model", text: JSON.stringify(choice) },
      ]),
      { role: "user", text: said.slice(0, LONGEST_SAID) },
    ],
    schema: { oneOf: [{ name: "none", example: { said: "", args: {} } }, ...tools].map(shapeOf) },
  };
}

/** Results go before the user's message, so that the model answers the user and not the tool. */
function withResultsAsContext(messages: Message[]): Message[] {
  const at = messages.findLastIndex(({ role }) => role === "user");
  const asked = messages[at];
  const results = messages
    .slice(at)
    .filter(({ role }) => role === "tool")
    .map(textOf)
    .join("\n");
  if (asked?.role !== "user" || !results) return messages;
  const done = `This has just been done for me. Tell me about it in a sentence:\n${dataBlock("notes", results.slice(0, LONGEST_RESULT))}`;
  return [
    ...messages.slice(0, at),
    { ...asked, context: [asked.context, done].filter(Boolean).join("\n") },
  ];
}
