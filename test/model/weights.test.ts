import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { llamaLayout } from "../../src/model/local/llama-layout.ts";
import { fetchWeights, locateWeights } from "../../src/model/local/weights.ts";
import { closedAfterTest, temporaryFolder } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";

const WEIGHTS = randomBytes(200_000);
const CHECKSUM = createHash("sha256").update(WEIGHTS).digest("hex");

/** Redirects as the real hub does. `faults` spoil the first downloads. */
async function hubWith(...faults) {
  const server = await serve(({ url, headers }, response) => {
    if (url.startsWith("/gone/")) return response.writeHead(403).end();
    if (url !== "/cdn") {
      return response.writeHead(302, { location: "/cdn", "x-linked-etag": `"${CHECKSUM}"` }).end();
    }
    const from = Number(/\d+/.exec(headers.range)?.[0] ?? 0);
    const fault = faults.shift();
    response.writeHead(from > 0 ? 206 : 200, { "content-length": WEIGHTS.length - from });
    if (fault === "stall") return response.write(WEIGHTS.subarray(0, 50_000));
    return response.end(
      fault === "corrupt" ? Buffer.alloc(WEIGHTS.length) : WEIGHTS.subarray(from),
    );
  });
  const cache = temporaryFolder();
  const hub = { cache, endpoint: closedAfterTest(server).url, fetch };
  return { hub, server, weights: locateWeights("hf:maker/tiny/tiny.gguf", cache) };
}

describe("fetching weights", () => {
  it("resumes after an interruption, and then needs no network", async () => {
    const { hub, server, weights } = await hubWith("stall");
    const stop = new AbortController();
    const interrupted = fetchWeights([weights], hub, {
      signal: stop.signal,
      onProgress: () => stop.abort(),
    });
    await expect(interrupted).rejects.toMatchObject({ name: "AbortError" });
    expect(existsSync(weights.path)).toBe(false);
    const kept = statSync(`${weights.path}.part`).size;

    await fetchWeights([weights], hub, {});
    expect(server.requests.at(-1).headers.range).toBe(`bytes=${kept}-`);
    expect(readFileSync(weights.path).equals(WEIGHTS)).toBe(true);
    server.close();
    expect(await fetchWeights([weights], hub, {})).toBe(weights);
  });

  it("starts again when the checksum is wrong", async () => {
    const { hub, weights } = await hubWith("corrupt");
    await fetchWeights([weights], hub, {});
    expect(readFileSync(weights.path).equals(WEIGHTS)).toBe(true);
  });

  it("downloads once for two runs at the same time", async () => {
    const { hub, server, weights } = await hubWith();
    await Promise.all([fetchWeights([weights], hub, {}), fetchWeights([weights], hub, {})]);
    expect(server.requests.filter(({ url }) => url === "/cdn")).toHaveLength(1);
  });

  it("moves on, saying so, when the hub does not serve the first choice", async () => {
    const { hub, weights } = await hubWith();
    const progress = [];
    const choices = [locateWeights("hf:gone/big/big.gguf", hub.cache), weights];
    expect(await fetchWeights(choices, hub, { onProgress: (each) => progress.push(each) })).toBe(
      weights,
    );
    expect(progress[0].message).toContain("does not serve big (HTTP 403). Fetching tiny instead.");
  });

  it("refuses one part of a split model before any download", () => {
    expect(() => locateWeights("hf:a/b/c-00001-of-00003.gguf", "cache")).toThrow("split model");
  });

  it.each(["hf:a/b", "hf:a/b/../../c.gguf", "hf:../b/c.gguf"])("refuses %s", (source) => {
    expect(() => locateWeights(source, "cache")).toThrow("does not name a model file");
  });
});

it("converts a Granite checkpoint with its scales, without which it writes nonsense", () => {
  const sizes =
    "hidden_size intermediate_size max_position_embeddings num_attention_heads num_key_value_heads num_hidden_layers rms_norm_eps rope_theta bos_token_id eos_token_id";
  const config = {
    ...Object.fromEntries(sizes.split(" ").map((key) => [key, 2])),
    model_type: "granite",
    attention_multiplier: 0.5,
    embedding_multiplier: 12,
    residual_multiplier: 0.25,
    logits_scaling: 8,
  };
  const model = { vocab: { a: 0 }, merges: [] };
  const tokenizer = { pre_tokenizer: { type: "ByteLevel" }, added_tokens: [], model };
  expect(llamaLayout({ config, tokenizer, chatTemplate: "", tensors: [] }).metadata).toMatchObject({
    "granite.attention.scale": { float: 0.5 },
    "granite.embedding_scale": { float: 12 },
    "granite.residual_scale": { float: 0.25 },
    "granite.logit_scale": { float: 8 },
    "tokenizer.ggml.pre": "refact",
  });
});
