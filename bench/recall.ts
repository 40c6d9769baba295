// Recall on LoCoMo and PrefEval, through the product's own search with its defaults.
// Usage: npm run bench:recall -- FOLDER [--local]   (FOLDER has locomo.jsonl and preferences.jsonl)
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InMemoryMemoryService } from "@google/adk";
import MiniSearch from "minisearch";
import { createMemoryService } from "../src/adk.ts";
import { remember } from "../src/app/memories.ts";
import { recall } from "../src/app/recall.ts";
import { openWorkspace } from "../src/app/workspace.ts";
import { addTurns } from "../src/memory/turns.ts";
import { localEmbedder } from "../src/model/local/embedder.ts";
import { readJsonLines, scratchFolder } from "./measure.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { local: { type: "boolean" } },
});
const data = (name) => readJsonLines(join(positionals[0], `${name}.jsonl`));
const embedder = values.local
  ? localEmbedder({ model: process.env.TASK_HELPER_EMBEDDER })
  : undefined;
const onProgress = (progress) => {
  // A fallback to keywords would be measured as if it were the embedder.
  if (progress.type === "notice") throw new Error(progress.message);
};
const newMemory = (withEmbedder) =>
  openWorkspace({ dir: scratchFolder(), embedder: async () => withEmbedder });
const textOf = ({ text, caption }) => (caption ? `${text} ${caption}` : text);
const percent = (shares) => ((100 * shares.reduce((a, b) => a + b)) / shares.length).toFixed(1);

async function ours(turns, withEmbedder) {
  const workspace = newMemory(withEmbedder);
  const stored = turns.map((turn) => ({
    session: String(turn.session),
    author: turn.speaker,
    text: textOf(turn),
    timestamp: Date.parse(`${turn.date}Z`) / 1000,
  }));
  await addTurns(workspace.stores, stored, {});
  return async (query) =>
    (await recall(workspace, query, { onProgress })).map(
      ({ id }) => turns[Number(id.slice(1)) - 1].id,
    );
}

/** Through the service that ADK agents get, or through ADK's own. */
async function throughAdk(turns, service) {
  const scope = { appName: "bench", userId: "bench" };
  const events = turns.map((turn) => ({
    id: turn.id,
    author: turn.speaker,
    timestamp: Date.parse(`${turn.date}Z`),
    content: { parts: [{ text: textOf(turn) }] },
  }));
  for (const id of new Set(turns.map(({ session }) => session))) {
    await service.addSessionToMemory({
      ...scope,
      id: String(id),
      events: events.filter((_, at) => turns[at].session === id),
    });
  }
  const idOf = ({ id, content }) =>
    (id ? turns[Number(id.slice(1)) - 1] : events.find((event) => event.content === content)).id;
  return async (query) =>
    (await service.searchMemory({ ...scope, query })).memories.slice(0, 10).map(idOf);
}

function miniSearch(turns) {
  const index = new MiniSearch({ fields: ["text"] });
  index.addAll(turns.map((turn) => ({ id: turn.id, text: `${turn.speaker}: ${textOf(turn)}` })));
  return (query) => index.search(query).map(({ id }) => id);
}

async function locomo(name, index) {
  const shares = { 5: [], 10: [] };
  for (const { turns, questions } of data("locomo")) {
    const search = await index(turns);
    for (const { question, evidence } of questions) {
      const found = await search(question);
      for (const k of [5, 10])
        shares[k].push(
          evidence.filter((id) => found.slice(0, k).includes(id)).length / evidence.length,
        );
    }
  }
  console.log(`LoCoMo, ${name}: ${percent(shares[5])} at 5, ${percent(shares[10])} at 10`);
}

/** A profile is one preference from each topic. */
async function prefEval(name, withEmbedder) {
  const pairs = data("preferences");
  const topics = [...new Set(pairs.map(({ topic }) => topic))].map((topic) =>
    pairs.filter((pair) => pair.topic === topic),
  );
  const hits = [];
  for (let at = 0; topics.some((topic) => topic[at]); at++) {
    const workspace = newMemory(withEmbedder);
    for (const topic of topics) await remember(workspace, topic[at % topic.length].preference, {});
    for (const { request, preference } of topics.flatMap((topic) => topic[at] ?? [])) {
      const found = await recall(workspace, request, { limit: 5, onProgress });
      hits.push(Number(found.some(({ text }) => text === preference.trim())));
    }
  }
  console.log(`PrefEval, ${name}: ${percent(hits)} at 5`);
}

await locomo("MiniSearch", miniSearch);
await locomo("ADK's own service", (turns) => throughAdk(turns, new InMemoryMemoryService()));
for (const each of embedder ? [undefined, embedder] : [undefined]) {
  const name = each?.embeddingModel ?? "keywords";
  await locomo(name, (turns) => ours(turns, each));
  const settings = {
    topK: 10,
    embedder: each,
    onWarning: (message) => onProgress({ type: "notice", message }),
  };
  await locomo(`${name}, through ADK`, (turns) =>
    throughAdk(turns, createMemoryService({ dir: scratchFolder(), ...settings })),
  );
  await prefEval(name, each);
}
