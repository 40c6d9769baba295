import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import xterm from "@xterm/headless";
import { CLI, start } from "./sandbox.ts";

/** Runs the program from a shell on a real pseudo-terminal, and shows it in a terminal emulator. */
export function onScreen({ cwd, env }, { cols = 80, rows = 24, args = "" } = {}) {
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const script = `stty cols ${cols} rows ${rows}; tty >tty; echo Earlier output; modes=$(stty -g)
    sh -c 'echo $$ >pid; exec "${process.execPath}" "${CLI}" ${args}'
    echo "Exit $?"; [ "$modes" = "$(stty -g)" ] && echo Modes restored`;
  const running = start("script", ["-qec", script, "/dev/null"], {
    cwd,
    env: { ...env, TERM: "xterm-256color", SHELL: "/bin/sh" },
    input: null,
  });
  running.child.stdout.on("data", (text) => emulator.write(text));
  const read = (name) => readFileSync(join(cwd, name), "utf8").trim();
  const text = () => {
    const { active } = emulator.buffer;
    const lineAt = (_, at) => active.getLine(active.baseY + at).translateToString(true);
    return Array.from({ length: emulator.rows }, lineAt).join("\n").trimEnd();
  };
  return {
    text,
    output: () => running.seen.stdout,
    type: (keys) => running.child.stdin.write(keys),
    kill: (signal) => process.kill(Number(read("pid")), signal),
    resize(newCols, newRows) {
      emulator.resize(newCols, newRows);
      execFileSync("stty", ["-F", read("tty"), "cols", `${newCols}`, "rows", `${newRows}`]);
    },
    async ended() {
      await running;
      await new Promise((done) => emulator.write("", done));
      return text();
    },
  };
}
