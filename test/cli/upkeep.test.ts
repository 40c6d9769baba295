import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { textEntry } from "../support/entries.ts";
import { hasPty, inTerminal } from "../support/pty.ts";
import { CLI, filesIn, sandbox, start } from "../support/sandbox.ts";
import { CLEAN } from "../support/saved-files.ts";

const OWN_MOUNTS = ["--user", "--map-root-user", "--mount"];
const canMount =
  spawnSync("unshare", [...OWN_MOUNTS, "mount", "-t", "tmpfs", "x", "/mnt"]).status === 0;

/** Runs a script with a small disk of its own at the data folder. */
function onSmallDisk({ dir, cwd, env }, options, script) {
  mkdirSync(dir);
  const th = `th() { "${process.execPath}" "${CLI}" "$@"; }`;
  const whole = `${th}; mount -t tmpfs -o ${options} small "${dir}" && cd "${dir}" && ${script}`;
  return start("unshare", [...OWN_MOUNTS, "bash", "-c", whole], { cwd, env });
}

describe("storage trouble", () => {
  it("finds damage before any request, and repair mends it", async () => {
    const { th, seed, gemini, dir, historyPath, json } = await sandbox();
    seed(CLEAN.slice(0, -5));
    const { code, stderr } = await th("Run");
    expect([code, gemini.requests]).toEqual([6, []]);
    expect(stderr).toContain(`${historyPath} is damaged at line 19`);
    expect(stderr).toContain("task-helper repair");
    expect(filesIn(dir)).toEqual({ "plans_history.json": CLEAN.slice(0, -5) });
    expect((await th("repair")).stdout).toMatch(
      /Recovered 2 plans[^]*1 more could not[^]*original-1/,
    );
    expect((await th("repair")).stdout).toBe("Nothing needs repair.\n");
    expect((await json("Run")).id).toBe(3);
  });

  it.runIf(canMount)(
    "prints the plan and keeps the old file whole when the disk fills",
    async () => {
      const box = await sandbox();
      const old = box.write("old.json", [textEntry(1, { plan: "x".repeat(600_000) })]);
      const script = `cp "${old}" plans_history.json; th Run --no-memory; echo "exit $?"; cmp "${old}" plans_history.json && ls -A | grep -v undo`;
      const { stdout, stderr } = await onSmallDisk(box, "size=1m", script);
      expect(stdout).toMatch(
        /Not saved[^]*Buy running shoes[^]*exit 6\n.plans_history.json.index\nplans_history.json\n$/,
      );
      expect(stderr).toContain("the disk is full");
    },
  );

  it.runIf(canMount)("finds a read-only folder before any request", async () => {
    const box = await sandbox();
    const { code, stderr } = await onSmallDisk(box, "ro", "th --history && th Run");
    expect([code, box.gemini.requests]).toEqual([6, []]);
    expect(stderr).toContain("read-only");
  });

  it("prints the plan as JSON when a write stops partway", async () => {
    const { shell, seed, history } = await sandbox();
    seed([textEntry(1, { plan: "x".repeat(100_000) })]);
    const { code, stdout } = await shell("trap '' XFSZ; ulimit -f 50; th Run --json");
    expect([code, JSON.parse(stdout).steps.length, history().length]).toEqual([6, 3, 1]);
  });
});

describe("delete", () => {
  it("needs --yes in a script, and one bad id deletes nothing", async () => {
    const { th, seed, history, json } = await sandbox();
    seed([textEntry(1), textEntry(2)]);
    expect((await th("delete", "2")).code).toBe(2);
    expect((await th("delete", "2", "9", "--yes")).code).toBe(3);
    expect(history()).toHaveLength(2);
    expect((await th("delete", "2", "--yes")).stdout).toBe("Deleted plan 2: Goal 2\n");
    expect((await json("Run")).id).toBe(3);
  });

  it.runIf(hasPty).each([
    ["y\r", 0, 0],
    ["\r", 0, 1],
    ["\x03", 130, 1],
  ])("asks a terminal, which answers %j", async (keys, code, left) => {
    const box = await sandbox();
    box.seed([textEntry(1)]);
    const running = inTerminal(box, ["delete", "1"]);
    await expect.poll(() => running.seen.stdout).toMatch(/Goal 1[^]*\[y\/N]/);
    running.type(keys);
    expect([(await running).code, box.history().length]).toEqual([code, left]);
  });
});
