import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addChatCommands } from "./commands/chat.ts";
import { addExportCommand } from "./commands/export.ts";
import { addFollowCommands } from "./commands/follow.ts";
import { addHistoryCommands } from "./commands/history.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addPlanCommand } from "./commands/plan.ts";
import { addReviseCommand } from "./commands/revise.ts";
import { addUpkeepCommands } from "./commands/upkeep.ts";
import { type Context, type GlobalFlags, openContext } from "./context.ts";
import { quoted, SHORT_HELP } from "./route.ts";
import type { Interrupts } from "./terminal/interrupts.ts";
import type { Terminal } from "./terminal/output.ts";

const EXAMPLES = `Turn a goal into a plan, and follow it to its end.

Examples:
  task-helper "Train for a 10k" --by "14 March"
  task-helper "Declutter the garage" --mode simple --local
  task-helper "Launch my shop" --file notes.md
  task-helper remember "Bad left knee: no hills"
  task-helper today
  task-helper done 1.2
  task-helper --history
`;

const CLOSING = `
A goal takes the options in: task-helper plan --help
Set GEMINI_API_KEY, or add --local to need no key.`;

export function buildProgram(terminal: Terminal, stop: Interrupts): Command {
  const program = new Command("task-helper")
    .usage('"GOAL" [options]\n       task-helper COMMAND [options]')
    .addHelpText("before", EXAMPLES)
    .addHelpText("after", CLOSING)
    .addOption(new Option("--history", "list the latest plans, like the history command"))
    .option("--model <name>", "a Gemini model, local, local:PATH, ollama:NAME or openai:NAME")
    .option("--local", "use a model on this machine; it is downloaded once")
    .option("--json", "print the result as JSON")
    .option("--dir <folder>", "the data folder")
    .option("--user <name>", "whose plans and memory to use")
    .option("--verbose", "also show the model, tokens, time and stack traces")
    .option("--completion <shell>", "print a completion script for bash, zsh or fish")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help")
    .configureHelp({
      showGlobalOptions: true,
      minWidthToWrap: 20,
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .configureOutput({
      writeOut: terminal.write,
      getOutHelpWidth: () => (terminal.screen.width === Infinity ? 80 : terminal.screen.width),
      getOutHasColors: () => false,
      outputError: (text) => explainUsage(text.trim(), terminal, program),
    })
    .exitOverride();

  const context = (): Promise<Context> => openContext(program.opts<GlobalFlags>(), terminal, stop);
  program.commandsGroup("Plans:");
  addPlanCommand(program, context);
  addHistoryCommands(program, context);
  program.commandsGroup("Following through:");
  addFollowCommands(program, context);
  addReviseCommand(program, context);
  addExportCommand(program, context);
  program.commandsGroup("Memory:");
  addMemoryCommands(program, context);
  addChatCommands(program, context);
  program.commandsGroup("Upkeep:");
  addUpkeepCommands(program, context);
  program.helpCommand("help [command]", "print help for a command");
  return program;
}

/** Commander's complaints, in the shape of our own errors. */
function explainUsage(text: string, terminal: Terminal, program: Command): void {
  if (text === SHORT_HELP) return terminal.aside(() => [text]);
  const [command = "", ...words] = program.args;
  const [problem = "", suggestion] = text.replace(/^error: /, "").split("\n");
  const message = `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.?$/, ".")}`;
  const isSentence =
    /^too many arguments|^command-argument/.test(problem) &&
    words.every((word) => word[0] !== "-" && !word.includes(" ")) &&
    words.some((word) => /\D{2}/.test(word));
  const help = `task-helper ${command.startsWith("-") ? "" : `${command} `}--help`;
  const hint = isSentence
    ? `See ${help}. If it is your goal, quote it: task-helper ${quoted(program.args)}`
    : /^unknown option '.* /.test(problem)
      ? "Put -- before a text that begins with a dash."
      : (suggestion?.slice(1, -1) ?? `See ${help}.`);
  terminal.error(message.replace("Command-argument value", "The value"), hint);
}
