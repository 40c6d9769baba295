// version-1 was written by commit 0490111, the release of that format. Never edit it.
import { cpSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { CLI, sandbox, start } from "../support/sandbox.ts";

const VERSION_1 = resolve("test/released/version-1");

async function upgraded() {
  const box = await sandbox();
  cpSync(VERSION_1, box.dir, { recursive: true });
  return box;
}

test("a folder of format 1 opens whole", async () => {
  const { json } = await upgraded();
  const stored = JSON.parse(readFileSync(`${VERSION_1}/plans_history.json`, "utf8"));
  expect(await json("history", "--all")).toMatchObject(stored.toReversed());
  expect((await json("free")).minutes).toMatchObject({ mon: 60, fri: 60, sat: 180 });
  expect(await json("recall")).toMatchObject([
    { id: "f1", text: "Bad left knee: no hills" },
    { id: "f2", key: "employer", text: "Northwind" },
  ]);
  expect(await json("recall", "cafe")).toMatchObject([{ id: "n1" }]);
  expect((await json("recall", "ceiling"))[0]).toMatchObject({ id: "t2", session: "hall" });
});

test("work goes on in a folder of format 1, with no id issued again", async () => {
  const { json, th, gemini } = await upgraded();
  const undone = await json("revise", "1", "--undo");
  expect(undone.steps.map(({ status }) => status)).toEqual(["done", "open", "open"]);
  expect((await json("done", "2.2")).steps).toMatchObject([{ status: "done" }]);
  expect((await json("Wash the car", "--mode", "simple")).id).toBe(5);
  expect((await json("remember", "I work nights")).id).toBe("f4");
  await th("chat", "And then?", "--session", "hall");
  expect(gemini.generations.at(-1).raw).toContain("Start with the ceiling.");
});

test("a program written against the first release still runs", async () => {
  const { dir, cwd, env } = await upgraded();
  const client = resolve("test/released/client.js");
  expect(await start(process.execPath, [client, CLI, dir], { cwd, env })).toEqual({
    code: 0,
    stdout: "All is as released.\n",
    stderr: "",
  });
});
