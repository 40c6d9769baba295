import { CommanderError } from "commander";
import { type ErrorCode, messageOf, TaskHelperError } from "../errors.ts";
import { buildProgram } from "./program.ts";
import { route } from "./route.ts";
import { interrupts } from "./terminal/interrupts.ts";
import { openTerminal, type Terminal } from "./terminal/output.ts";

const EXIT = { bug: 1, interrupted: 130 };
const EXIT_FOR: Record<ErrorCode, number> = {
  input: 2,
  not_found: 3,
  settings: 4,
  model: 5,
  storage: 6,
};

async function main(argv: string[]): Promise<number> {
  const terminal = openTerminal();
  const stop = interrupts(terminal);
  const program = buildProgram(terminal, stop);
  try {
    if (argv[0] === "--completion")
      (await import("./completion.ts")).complete(program, argv.slice(1), terminal.write);
    else await program.parseAsync(route(program, argv), { from: "user" });
    return 0;
  } catch (error) {
    if (stop.signal.aborted) return EXIT.interrupted;
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_FOR.input;
    return report(error, terminal, program.args[0], argv.includes("--verbose"));
  } finally {
    terminal.stopSpinner();
  }
}

function report(
  error: unknown,
  terminal: Terminal,
  command: string | undefined,
  verbose: boolean,
): number {
  const expected = error instanceof TaskHelperError;
  // Not knowing something is an answer, and no mistake of the user's.
  const isCalm = command === "recall" || command === "forget";
  if (expected && error.code === "not_found" && isCalm)
    terminal.notice(`${error.message} ${error.hint}`);
  else if (expected) terminal.error(error.message, error.hint);
  else {
    const hint =
      "This is a bug in task-helper. Run it again with --verbose, and report the output.";
    terminal.error(`Something unexpected went wrong: ${messageOf(error)}`, hint);
  }
  for (let cause = verbose && error; cause instanceof Error; cause = cause.cause) {
    terminal.notice(cause.stack ?? cause.message);
  }
  return expected ? EXIT_FOR[error.code] : EXIT.bug;
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
