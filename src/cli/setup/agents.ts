import { dirname, resolve } from "node:path";
import { type Agent, parseAgent } from "../../agent/agent.ts";
import { TaskHelperError } from "../../errors.ts";
import type { Model } from "../../model/model.ts";
import type { Context } from "../context.ts";
import { readDocument } from "../input.ts";
import { backEndOf } from "./back-end.ts";
import { chooseModel } from "./models.ts";
import { expandHome } from "./settings.ts";

/** Reads an agent's file and its references, and makes its model the one to use. */
export async function loadAgent(context: Context, path: string): Promise<Agent> {
  const settings = await context.settings();
  const read = async (file: string): Promise<string> =>
    context.terminal.redact(await readDocument(file, context.run));
  const agent = await parseAgent(path, await read(path), (name) =>
    read(resolve(dirname(path), expandHome(name.replaceAll("\\", "/")))),
  );
  // The user's own choice wins, so that a borrowed file cannot send their memories elsewhere.
  if (!context.flags.local && !settings.get("TASK_HELPER_MODEL"))
    context.flags.model ??= agent.model;
  if (agent.urls.length > 0 && !["gemini", "unset"].includes((await backEndOf(context)).kind))
    throw needsFile(agent);
  return agent;
}

/** A model that is given the agent's pages with every request. */
export function withPages(model: Model, agent: Agent): Model {
  if (agent.urls.length === 0) return model;
  if (!model.reads?.includes("url")) throw needsFile(agent);
  return {
    ...model,
    generate: (request, options) => model.generate({ ...request, urls: agent.urls }, options),
  };
}

/** The agent's own model for summaries, unless that would take them off the user's back end. */
export async function summariserOf(
  context: Context,
  { compaction: { model } }: Agent,
): Promise<(() => Promise<Model>) | undefined> {
  if (model === undefined) return undefined;
  const other = { ...context, flags: { ...context.flags, local: undefined, model } };
  const [talks, summarises] = await Promise.all([backEndOf(context), backEndOf(other)]);
  let chosen: Promise<Model> | undefined;
  const isSameServer =
    talks.kind === summarises.kind &&
    Reflect.get(talks, "baseUrl") === Reflect.get(summarises, "baseUrl");
  if (isSameServer || summarises.kind === "local") return () => (chosen ??= chooseModel(other));
  context.terminal.notice(
    `${model} is on another back end, so the chat's own model writes the summaries.`,
  );
  return undefined;
}

function needsFile({ urls }: Agent): TaskHelperError {
  return new TaskHelperError(
    "input",
    `Only Gemini can read a URL; this model needs ${urls[0]} as a file.`,
    "Save the page, and name that file under references.",
  );
}
