import { execFileSync } from "node:child_process";

/** The tests drive the built program, so it must be the current one. */
export function setup() {
  if (process.env.SKIP_BUILD) return;
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
