// Reads the values of arguments, and completes them in a shell.
import { type Command, InvalidArgumentError, type Option } from "commander";
import { TaskHelperError } from "../errors.ts";

export function planId(typed: string): number {
  if (/^#?\d{1,15}$/.test(typed)) return Number(typed.replace("#", ""));
  throw new InvalidArgumentError("A plan is a number, such as 3.");
}

export function planIds(typed: string, earlier: number[] = []): number[] {
  return [...earlier, planId(typed)];
}

export function countFrom(least: number): (typed: string) => number {
  return (typed) => {
    if (/^\d{1,15}$/.test(typed) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}

/** Limits an option to its choices, typed in any case or by another name. */
export function oneOf(
  option: Option,
  choices: readonly string[],
  otherNames: Record<string, string> = {},
): Option {
  return option.choices(choices).argParser((typed) => {
    const word = typed.trim().toLowerCase();
    const choice = choices.find((each) => each === word || each === otherNames[word]);
    if (choice !== undefined) return choice;
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}.`);
  });
}

const SHELLS = ["bash", "zsh", "fish"];

/** Prints a shell's completion script, or answers that script, which calls with `complete -- WORDS`. */
export async function complete(
  program: Command,
  [shell = "", ...rest]: string[],
  write: (text: string) => void,
): Promise<void> {
  const { default: addCompletion } = await import("@bomb.sh/tab/commander");
  const completions = addCompletion(program);
  // The library adds a command of that name, which here would be a goal.
  completions.commands.delete("complete");
  if (shell === "complete") return completions.parse(rest.slice(1));
  if (!SHELLS.includes(shell)) {
    const hint = `Give one of ${SHELLS.join(", ")}.`;
    throw new TaskHelperError("input", "--completion needs a shell.", hint);
  }
  // Its bash script sets read-only variables, so reading .bashrc again would print errors.
  if (shell === "bash") write("if ! declare -F __task_helper_complete >/dev/null; then\n");
  completions.setup("task-helper", "task-helper --completion", shell);
  if (shell === "bash") write("fi\n");
}
