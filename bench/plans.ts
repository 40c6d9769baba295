// Plans goals through the built command line, prints the plans, and scores them against checklists.
// Usage: npm run bench:plans -- CHECKLISTS.jsonl [--model local] [--mode simple] [--skip 0] [--count 24] [--cli main.cjs]
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { CLI, median, readJsonLines, scratchFolder } from "./measure.ts";
import { scorePlan, summarise } from "./plan-score.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string", default: "local" },
    mode: { type: "string", multiple: true, default: ["reasoned", "simple"] },
    skip: { type: "string", default: "0" },
    count: { type: "string", default: "Infinity" },
    cli: { type: "string", default: CLI },
  },
});
const checklists = readJsonLines(positionals[0])
  .slice(Number(values.skip))
  .slice(0, Number(values.count));

/** Each goal gets an empty data folder. A run that fails scores as a plan with no steps. */
function run(checklist, mode) {
  const { goal } = checklist;
  const args = ["plan", goal, "--mode", mode, "--model", values.model, "--dir", scratchFolder()];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync("node", [values.cli, ...args, "--json"], {
    encoding: "utf8",
  });
  const seconds = (performance.now() - started) / 1000;
  const plan = status === 0 ? JSON.parse(stdout) : undefined;
  const score = scorePlan(checklist, plan?.steps ?? []);
  const verdict = [
    mode,
    score.isSound ? "sound" : "not sound",
    score.isOutOfOrder && "out of order",
    score.missing.length > 0 && `lacks ${score.missing.join(", ")}`,
    `${score.hours.toFixed(1)} h`,
    `${plan?.usage.requests ?? 0} requests`,
    `${seconds.toFixed(0)} s`,
  ];
  console.log(
    `${plan?.plan ?? `# ${goal}\n${stderr}`}\n\n> ${verdict.filter(Boolean).join("; ")}\n`,
  );
  return { checklist, score, seconds, model: plan?.model };
}

for (const mode of values.mode) {
  const runs = checklists.map((checklist) => run(checklist, mode));
  const seconds = runs.map((each) => each.seconds);
  console.table({
    mode,
    model: runs.find(({ model }) => model)?.model,
    ...summarise(runs),
    "median time": `${median(seconds).toFixed(0)} s`,
    slowest: `${Math.max(...seconds).toFixed(0)} s`,
  });
}
