// Runs the everyday commands once, so that the compiled code that is saved has their functions.
"use strict";
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { CACHE, compile } = require("./launcher.cjs");

const program = path.resolve(process.argv[2]);
const script = compile(program);
const dir = fs.mkdtempSync(path.join(tmpdir(), "task-helper-build-"));
fs.copyFileSync("plans_history.json.example", path.join(dir, "plans_history.json"));

const commands = [
  ["--help"],
  ["history"],
  ["show"],
  ["today"],
  ["week"],
  ["recall", "run"],
  ["done", "2.1"],
];
process.on("beforeExit", () => {
  if (commands.length === 0) {
    fs.writeFileSync(`${program}.${CACHE}`, script.createCachedData());
    return fs.rmSync(dir, { recursive: true });
  }
  process.argv = [process.execPath, program, ...commands.shift(), "--dir", dir];
  return setImmediate(() =>
    script.runInThisContext()({}, {}, require("node:module").createRequire(program)),
  );
});
