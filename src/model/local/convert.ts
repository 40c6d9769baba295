// Turns a publisher's checkpoint into a GGUF file, for hubs that carry no GGUF. The usual
// converter needs Python and PyTorch.
import { type FileHandle, open, readFile, rename, rm } from "node:fs/promises";
import * as z from "zod";
import { messageOf, systemCode, TaskHelperError } from "../../errors.ts";
import { notice, type RunOptions } from "../../progress.ts";
import { bertLayout } from "./bert-layout.ts";
import { type Bits, type Checkpoint, encodeGguf, type Tensor } from "./gguf.ts";
import { llamaLayout } from "./llama-layout.ts";

export interface Conversion {
  name: string;
  /** Where the GGUF file goes. */
  path: string;
  bits: Bits;
  /** The checkpoint's weights, or the index of the files that they are split into. */
  file: string;
  /** Fetches one of the checkpoint's files, and gives its path. */
  get: (file: string) => Promise<string>;
}

const tensorInfo = z.object({
  dtype: z.string(),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

const indexSchema = z.object({
  metadata: z.object({ total_size: z.number() }),
  weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)),
});

export async function convert(conversion: Conversion, options: RunOptions): Promise<void> {
  const { name, path, bits, get } = conversion;
  const { signal, onProgress } = options;
  const part = `${path}.part`;
  const handles: FileHandle[] = [];
  try {
    const settings = await readSettings(get);
    const { model_type: family } = z
      .object({ model_type: z.enum(["bert", "llama", "smollm3", "granite"]) })
      .parse(settings.config);
    for (const file of await weightFiles(conversion, options)) {
      handles.push(await open(await get(file)));
    }
    const tensors = (await Promise.all(handles.map(readTensors))).flat();
    const layout = (family === "bert" ? bertLayout : llamaLayout)({ ...settings, tensors });
    const output = await open(part, "w");
    handles.push(output);
    const total = layout.tensors.length;
    let done = 0;
    for await (const bytes of encodeGguf(layout, bits)) {
      signal?.throwIfAborted();
      await output.writeFile(bytes);
      onProgress?.({ type: "transfer", action: "convert", name, done: done++, total });
    }
    await output.sync();
  } catch (error) {
    await rm(part, { force: true });
    if (signal?.aborted || systemCode(error) || error instanceof TaskHelperError) throw error;
    const reason = error instanceof z.ZodError ? "its family is not supported" : messageOf(error);
    const hint = "Name a GGUF file instead.";
    throw new TaskHelperError("model", `Cannot convert ${name}: ${reason}.`, hint, {
      cause: error,
    });
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
  await rename(part, path);
}

async function readSettings(get: Conversion["get"]): Promise<Omit<Checkpoint, "tensors">> {
  const config = await readJson(await get("config.json"));
  const tokenizer = await readJson(await get("tokenizer.json"));
  const { model_type: family } = z.object({ model_type: z.string() }).parse(config);
  if (family === "smollm3") {
    const chatTemplate = await readFile(await get("chat_template.jinja"), "utf8");
    return { config, tokenizer, chatTemplate };
  }
  const { chat_template: chatTemplate } = z
    .object({ chat_template: z.string().optional() })
    .parse(await readJson(await get("tokenizer_config.json")));
  return { config, tokenizer, chatTemplate };
}

async function weightFiles({ name, file, get }: Conversion, run: RunOptions): Promise<string[]> {
  if (!file.endsWith(".json")) return [file];
  const { metadata, weight_map: files } = indexSchema.parse(await readJson(await get(file)));
  const size = `${(metadata.total_size / 1e9).toFixed(1)} GB`;
  notice(
    run,
    `${name} is a download of ${size}. It is then compressed to about a third, and only that is kept.`,
  );
  return [...new Set(Object.values(files))];
}

async function readJson(path: string): Promise<unknown> {
  return JSON.parse(await readFile(path, "utf8")) as unknown;
}

/** Lists the tensors of a safetensors file. Their values are read one tensor at a time. */
async function readTensors(file: FileHandle): Promise<Tensor[]> {
  const headerSize = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  const header = z
    .record(z.string(), z.unknown())
    .parse(JSON.parse((await readBytes(file, 8, headerSize)).toString()));
  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, info]) => {
      const { dtype, shape, data_offsets: offsets } = tensorInfo.parse(info);
      const [start, end] = offsets;
      const read = async (): Promise<Float32Array> =>
        toFloats(await readBytes(file, 8 + headerSize + start, end - start), dtype);
      return { name, shape, read };
    });
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const bytes = Buffer.alloc(length);
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw new Error("the file ends early");
  return bytes;
}

function toFloats(bytes: Buffer, dtype: string): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  if (dtype !== "BF16") throw new Error(`its weights are ${dtype}, not BF16 or F32`);
  // A bfloat16 is the upper half of a float32.
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = halves[i]! << 16;
  return new Float32Array(words.buffer);
}
