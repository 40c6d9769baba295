import { basename } from "node:path";
import type { Command } from "commander";
import { TaskHelperError } from "../../errors.ts";
import { checkedText } from "../../text.ts";
import { countFrom } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { readDocument } from "../input.ts";
import { renderForgotten, renderMemories, renderRemembered } from "../render/memory.ts";
import { confirm, requireConsent } from "../terminal/prompts.ts";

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

export function addMemoryCommands(program: Command, open: OpenContext): void {
  program
    .command("remember")
    .description("save a fact that every plan should fit")
    .argument("[text...]", "the fact, or a title for the file")
    .option("--key <name>", "name it; the same key again replaces the value")
    .option("--file <path>", "save a text, Markdown or PDF file as a note")
    .action(async (words: string[], flags: RememberFlags) =>
      remember(await open(), words.join(" "), flags),
    );
  program
    .command("recall")
    .description("list the facts, or search everything")
    .argument("[words...]", "what to look for in facts, notes, plans and conversations")
    .option("--key <name>", "the fact with this key")
    .option("--limit <n>", "how many; a search gives 10", countFrom(1))
    .action(async (words: string[], flags: RecallFlags) => recall(await open(), words, flags));
  program
    .command("forget")
    .description("remove memories everywhere")
    .argument("[id|key...]", "ids such as f4, n2 and t17, or keys")
    .option("--session <name>", "a whole conversation")
    .option("--all", "every fact, note and conversation")
    .option("-y, --yes", "do not ask before --all")
    .action(async (names: string[], flags: ForgetFlags) => forget(await open(), names, flags));
}

async function remember(
  context: Context,
  typed: string,
  { key, file }: RememberFlags,
): Promise<void> {
  const { workspace, terminal, run } = context;
  const operations = await import("../../app/memories.ts");
  // The settings name the keys, which must not reach the disk from pasted text.
  await context.settings();
  const text = terminal.redact(file === undefined ? typed : await readDocument(file, run));
  const title = file && (typed || (file === "-" ? "Note" : basename(file)));
  const result = await operations.remember(workspace, text, {
    ...run,
    key: key && terminal.redact(key),
    title: title && terminal.redact(title),
  });
  context.output(
    () => result,
    (screen) => renderRemembered(screen, result, title),
  );
}

async function recall(
  { workspace, run, output }: Context,
  words: string[],
  flags: RecallFlags,
): Promise<void> {
  const { key, limit } = flags;
  if (key !== undefined && words.length > 0) {
    throw new TaskHelperError("input", "There are both words and a key.", "Give one of them.");
  }
  const { listFacts, recallKey } = await import("../../app/memories.ts");
  const { recall: search } = await import("../../app/recall.ts");
  const query = words.length > 0 ? checkedText("search", words.join(" ")) : undefined;
  const found =
    query !== undefined
      ? await search(workspace, query, { ...run, limit })
      : key !== undefined
        ? [recallKey(workspace, key)]
        : listFacts(workspace).slice(-(limit ?? Infinity));
  const nothing = query
    ? "Nothing matches."
    : 'No facts yet. Add one: task-helper remember "I work nights"';
  output(
    () => found,
    (screen) =>
      found.length > 0 ? renderMemories(screen, found, workspace.today(), query) : [nothing],
  );
}

async function forget(
  context: Context,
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
    !all || yes || (await confirm(context, "Forget every fact, note and conversation?"));
  const operations = await import("../../app/forget.ts");
  const result = await operations.forget(
    context.workspace,
    agreed ? { names, session, all } : {},
    context.run,
  );
  context.output(
    () => result,
    (screen) => renderForgotten(screen, result),
  );
}
