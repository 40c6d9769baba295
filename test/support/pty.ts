import { spawnSync } from "node:child_process";
import { CLI, start } from "./sandbox.ts";

/** util-linux's `script` gives a program a real terminal. */
export const hasPty = /util-linux/.test(spawnSync("script", ["--version"]).stdout ?? "");

export function inTerminal({ cwd, env, program = CLI }, args, columns = 80) {
  const command = [process.execPath, program, ...args].map((arg) => `'${arg}'`).join(" ");
  const script = `stty cols ${columns} rows 40; exec ${command}`;
  const options = { cwd, env: { ...env, TERM: "xterm", SHELL: "/bin/sh" }, input: null };
  const running = start("script", ["-qec", script, "/dev/null"], options);
  return Object.assign(running, { type: (keys) => running.child.stdin.write(keys) });
}

/** Each change in whether the cursor can be seen. */
export function cursorStates(output) {
  const states = output
    .split("\x1b[?25")
    .slice(1)
    .map((rest) => (rest[0] === "l" ? "hidden" : "shown"));
  return states.filter((state, at) => state !== (states[at - 1] ?? "shown"));
}
