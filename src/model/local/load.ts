import { existsSync, statSync } from "node:fs";
import envPaths from "env-paths";
import { messageOf, systemCode, TaskHelperError } from "../../errors.ts";
import type { RunOptions } from "../../progress.ts";
import { billionsIn } from "../model.ts";
import { fetchRuntime, hasRuntime, type LlamaModel, loadRuntime, type Runtime } from "./runtime.ts";
import { fetchWeights, locateWeights } from "./weights.ts";

/** Where a model that runs inside the process comes from. */
export interface LocalOptions {
  /** The path of a GGUF file, or `hf:OWNER/REPO/FILE`. */
  model?: string | undefined;
  /** Where the runtime and weights are kept. The default is the user's cache folder. */
  cacheDir?: string | undefined;
  /** The model hub. The default is `https://huggingface.co`. */
  hubUrl?: string | undefined;
  /** The hub's access token, for a model that needs one. */
  hubToken?: string | undefined;
  /** Replaces the transport for downloads, for example to go through a proxy. */
  fetch?: typeof fetch | undefined;
}

export interface Loaded extends Runtime {
  name: string;
  model: LlamaModel;
}

export interface LocalSource {
  name: string;
  /** Whether `load` can do without the network. */
  isFetched: () => boolean;
  /** Its parameters in billions, as far as its name or else its file tells. */
  billions: () => number;
  load: (options: RunOptions) => Promise<Loaded>;
}

export function localSource(local: LocalOptions, defaults: string[]): LocalSource {
  const cache = local.cacheDir ?? envPaths("task-helper", { suffix: "" }).cache;
  const endpoint = local.hubUrl ?? "https://huggingface.co";
  const sources = local.model === undefined ? defaults : [local.model];
  const choices = sources.map((source) => locateWeights(source, cache));
  const onDisk = (): boolean => choices.some(({ path }) => existsSync(path));

  async function load(options: RunOptions): Promise<Loaded> {
    const hub = { cache, endpoint, token: local.hubToken, fetch: local.fetch ?? fetch };
    const { name, path } = await fetchWeights(choices, hub, options).catch(explainCacheError);
    await fetchRuntime(cache, options).catch(explainCacheError);
    options.onProgress?.({ type: "setup", action: "load", name });
    try {
      const runtime = await loadRuntime(cache);
      const model = await runtime.llama.loadModel({ modelPath: path, loadSignal: options.signal });
      return { ...runtime, name, model };
    } catch (error) {
      options.signal?.throwIfAborted();
      throw new TaskHelperError(
        "model",
        `Could not load ${path}: ${messageOf(error).split("\n", 1)[0]}`,
        `Check that it is a whole GGUF file and fits in memory. Deleting ${cache} starts afresh.`,
        { cause: error },
      );
    }
  }

  function explainCacheError(error: unknown): never {
    const code = error instanceof TaskHelperError ? undefined : systemCode(error);
    if (!code?.startsWith("E")) throw error;
    throw new TaskHelperError(
      "storage",
      `Could not write the local model to ${cache} (${code}).`,
      "Free about 8 GB there, or keep the cache in another folder (TASK_HELPER_CACHE).",
      { cause: error },
    );
  }

  const chosen = choices.find((each) => existsSync(each.path)) ?? choices[0]!;
  return {
    name: chosen.name,
    billions: () => billionsIn(chosen.name) ?? billionsBySize(chosen.path),
    isFetched: () => hasRuntime(cache) && onDisk(),
    load,
  };
}

/** Most files have about 5 bits for each parameter. One that is not fetched yet counts as small. */
function billionsBySize(path: string): number {
  return existsSync(path) ? (statSync(path).size * 8) / 5 / 1e9 : 0;
}
