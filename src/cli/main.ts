import { Command, CommanderError } from "commander";
import { type ErrorCode, messageOf, TaskHelperError } from "../errors.ts";
import { complete } from "./arguments.ts";
import { addCommands, usageError } from "./program.ts";
import { hintFor } from "./render/remedy.ts";
import { route, sentenceHint, SHORT_HELP } from "./route.ts";
import type { SettingFlags } from "./setup/settings.ts";
import { createSetup } from "./setup/setup.ts";
import { openTerminal, type OutputFlags, type Terminal } from "./terminal/terminal.ts";

const EXIT: Record<ErrorCode | "bug" | "interrupted", number> = {
  bug: 1,
  input: 2,
  not_found: 3,
  settings: 4,
  model: 5,
  storage: 6,
  interrupted: 130,
};

/** Commands that begin many a goal, and whose arguments commander does not check. */
const TAKES_NO_TEXT = /^(?:move|skip|done|delete|edit|away|week|free)$/;

async function main(argv: string[]): Promise<number> {
  const program = new Command("task-helper");
  const flags = (): SettingFlags & OutputFlags => program.opts();
  const terminal = openTerminal(flags);
  const setup = createSetup(flags, terminal);
  addCommands(program, setup, terminal);
  try {
    if (argv[0] === "--completion") await complete(program, argv.slice(1), terminal.write);
    else await program.parseAsync(route(program, argv), { from: "user" });
    return 0;
  } catch (error) {
    if (terminal.stop.signal.aborted) return EXIT.interrupted;
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    // An error may quote what was typed, and that may be a key.
    await setup.keys();
    if (!(error instanceof CommanderError)) {
      return report(error, terminal, program, argv.includes("--verbose"));
    }
    if (error.message === SHORT_HELP) terminal.aside(() => [SHORT_HELP]);
    else if (error.code !== "commander.help") terminal.fail(usageError(error, program));
    return EXIT.input;
  } finally {
    terminal.stopSpinner();
  }
}

function report(error: unknown, terminal: Terminal, program: Command, verbose: boolean): number {
  const [command = ""] = program.args;
  const isExpected = error instanceof TaskHelperError;
  if (!isExpected) {
    const hint =
      "This is a bug in task-helper. Run it again with --verbose, and report the output.";
    terminal.error(`Something unexpected went wrong: ${messageOf(error)}`, hint);
  } else if (error.code === "not_found" && (command === "recall" || command === "forget")) {
    // Not knowing something is an answer, and no mistake of the user's.
    terminal.notice(`${error.message} ${hintFor(error)}`);
  } else if (error.code === "input" && TAKES_NO_TEXT.test(command)) {
    terminal.error(error.message, sentenceHint(program, hintFor(error)));
  } else terminal.fail(error);
  for (let cause = verbose && error; cause instanceof Error; cause = cause.cause) {
    terminal.notice(cause.stack ?? cause.message);
  }
  return EXIT[isExpected ? error.code : "bug"];
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
