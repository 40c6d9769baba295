import { join } from "node:path";
import envPaths from "env-paths";

/** The developer's own cache, so that a model is fetched once for all runs. */
const CACHE = envPaths("task-helper", { suffix: "" }).cache;
export const SMALLEST = "hf:HuggingFaceTB/SmolLM2-135M-Instruct/model.safetensors";
export const SMALLEST_FILE = join(
  CACHE,
  "models/HuggingFaceTB/SmolLM2-135M-Instruct/SmolLM2-135M-Instruct-Q8_0.gguf",
);

/** What fetching a package or a model by name needs from the real environment. */
export const ONLINE = {
  HOME: process.env.HOME,
  HF_ENDPOINT: process.env.HF_ENDPOINT,
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  TASK_HELPER_CACHE: CACHE,
  TEST_NOW: new Date().toISOString(),
};
