import { basename } from "node:path";
import type { Command } from "commander";
import type { Memory } from "../../app/recall.ts";
import type { App } from "../../app/task-helper.ts";
import { TaskHelperError } from "../../errors.ts";
import { checkedText } from "../../text.ts";
import { countFrom } from "../arguments.ts";
import { readDocument } from "../input.ts";
import { renderForgotten, renderMemories, renderRemembered } from "../render/memory.ts";
import type { Setup } from "../setup/setup.ts";
import { requireConsent, type Terminal } from "../terminal/terminal.ts";

interface RememberFlags {
  key?: string;
  file?: string;
}

interface RecallFlags {
  key?: string;
  limit?: number;
}

interface ForgetFlags {
  session?: string;
  all?: true;
  yes?: true;
}

export function addMemoryCommands(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("remember")
    .description("save a fact that every plan should fit")
    .argument("[text...]", "the fact, or a title for the file")
    .option("--key <name>", "name it; the same key again replaces the value")
    .option("--file <path>", "save a text, Markdown or PDF file as a note")
    .action((words: string[], flags: RememberFlags) =>
      remember(setup.app(), terminal, words.join(" "), flags),
    );
  program
    .command("recall")
    .description("list the facts, or search everything")
    .argument("[words...]", "what to look for in facts, notes, plans and conversations")
    .option("--key <name>", "the fact with this key")
    .option("--limit <n>", "how many; a search gives 10", countFrom(1))
    .action((words: string[], flags: RecallFlags) => recall(setup.app(), terminal, words, flags));
  program
    .command("forget")
    .description("remove memories everywhere")
    .argument("[id|key...]", "ids such as f4, n2 and t17, or keys")
    .option("--session <name>", "a whole conversation")
    .option("--all", "every fact, note and conversation")
    .option("-y, --yes", "do not ask before --all")
    .action((names: string[], flags: ForgetFlags) => forget(setup.app(), terminal, names, flags));
}

async function remember(
  app: App,
  terminal: Terminal,
  typed: string,
  { key, file }: RememberFlags,
): Promise<void> {
  const text = file === undefined ? typed : await readDocument(file, terminal.run);
  const title = file && (typed || (file === "-" ? "Note" : basename(file)));
  const result = await app.remember(text, {
    ...terminal.run,
    key,
    title,
  });
  terminal.result(
    () => result,
    (screen) => renderRemembered(screen, result, title),
  );
}

async function recall(
  app: App,
  terminal: Terminal,
  words: string[],
  flags: RecallFlags,
): Promise<void> {
  const { key, limit } = flags;
  if (key !== undefined && words.length > 0) {
    throw new TaskHelperError("input", "There are both words and a key.", "Give one of them.");
  }
  const query = words.length > 0 ? checkedText("search", words.join(" ")) : undefined;
  const find = async (): Promise<Memory[]> => {
    if (query !== undefined) return app.recall(query, { ...terminal.run, limit });
    if (key !== undefined) return [await app.recallKey(key, terminal.run)];
    return (await app.listFacts(terminal.run)).slice(-(limit ?? Infinity));
  };
  const found = await find();
  const nothing = query
    ? "Nothing matches."
    : 'No facts yet. Add one: task-helper remember "I work nights"';
  terminal.result(
    () => found,
    (screen) =>
      found.length > 0 ? renderMemories(screen, found, app.workspace.today(), query) : [nothing],
  );
}

async function forget(
  app: App,
  terminal: Terminal,
  names: string[],
  { session, all, yes }: ForgetFlags,
): Promise<void> {
  if (names.length === 0 && session === undefined && !all) {
    throw new TaskHelperError(
      "input",
      "There is nothing to forget.",
      "Give an id or a key, --session NAME or --all.",
    );
  }
  if (all) requireConsent("Forgetting everything", yes);
  const agreed =
    !all || yes || (await terminal.confirm("Forget every fact, note and conversation?"));
  const result = await app.forget(agreed ? { names, session, all } : {}, terminal.run);
  terminal.result(
    () => result,
    (screen) => renderForgotten(screen, result),
  );
}
