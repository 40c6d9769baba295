// A program written against the first release: its library, its JSON output and its exit codes.
// It must run unchanged against every later one. Usage: node client.js CLI FOLDER
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as library from "task-helper-agent";

const [cli, dir] = process.argv.slice(2);
const run = (...args) =>
  spawnSync(process.execPath, [cli, ...args, "--json", "--dir", dir], { encoding: "utf8" });
const json = (...args) => JSON.parse(run(...args).stdout);
const has = (value, keys) => {
  for (const key of keys.split(" ")) assert.notEqual(value[key], undefined, `${key} is missing`);
};

for (const name of "createTaskHelper gemini local openaiCompatible goodmem".split(" ")) {
  assert.equal(typeof Reflect.get(library, name), "function");
}

const steps = [
  { id: 1, title: "Empty the shed", minutes: 30, after: [] },
  { id: 2, title: "Paint the shed", minutes: 30, after: [1] },
];
const model = {
  name: "own",
  generate: async () => ({
    text: JSON.stringify({ steps }),
    model: "own",
    usage: { inputTokens: 1, outputTokens: 1 },
  }),
};
const helper = library.createTaskHelper({ dir, model });
const notices = [];
const onProgress = ({ type, message }) => type === "notice" && notices.push(message);

const plan = await helper.plan("Paint the shed", { mode: "simple", by: "2027-02-01", onProgress });
has(plan, "goal plan mode timestamp id model deadline steps totalMinutes criticalPathMinutes");
has(plan.steps[0], "id title minutes after status date");
assert.deepEqual([plan.id, plan.totalMinutes, plan.criticalPathMinutes], [5, 60, 60]);
assert.match(notices.join(), /1 February 2027/);
assert.deepEqual(
  (await helper.history({ limit: 2 })).map(({ id }) => id),
  [5, 3],
);
assert.equal((await helper.show()).id, 5);
has(await helper.today(), "date steps behind");
assert.deepEqual((await helper.done("5.1")).unblocked, [{ ref: "5.2", title: "Paint the shed" }]);
assert.equal((await helper.done(["5.1"], { undo: true })).steps[0].status, "open");
steps[1].minutes = 45;
assert.equal((await helper.revise(5, { note: "slower" })).totalMinutes, 75);
has(await helper.remember("Leeds", { key: "city" }), "id key text timestamp outcome");
has((await helper.recall("Leeds"))[0], "id kind text timestamp");
assert.equal((await helper.forget("city")).removed[0].id, "f4");
await assert.rejects(helper.show(99), (error) => {
  has(error, "message hint");
  return error instanceof library.TaskHelperError && error.code === "not_found";
});

assert.equal(json("--history").length, 4);
assert.equal(json("revise", "5", "--undo").totalMinutes, 60);
assert.equal(
  json("edit", "5.2", "--minutes", "1h", "--on", "2027-01-09").steps[1].on,
  "2027-01-09",
);
has(json("done", "5.1", "--part", "10m").steps[0], "ref title status changed");
assert.equal(json("done", "5.2", "--skip").steps[0].status, "skipped");
assert.deepEqual(json("archive", "5"), [{ id: 5, goal: "Paint the shed", archived: true }]);
assert.deepEqual(json("delete", "5", "--yes"), [{ id: 5, goal: "Paint the shed" }]);
const free = json("free", "mon-sun=3h");
assert.deepEqual([free.minutes.sat, free.assumed], [180, false]);
const today = json("today");
has(today.steps[0] ?? today.next, "ref title minutes goal");
assert.match(json("export", "1", "--format", "ics").text, /^BEGIN:VCALENDAR/);
has(json("forget", "f1"), "removed summaries remaining");
assert.deepEqual(json("repair"), []);
assert.deepEqual(
  [["histroy"], ["show", "99"]].map((args) => run(...args).status),
  [2, 3],
);
console.log("All is as released.");
