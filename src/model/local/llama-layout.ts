import * as z from "zod";
import type { Checkpoint, Layout } from "./gguf.ts";

const configSchema = z.object({
  model_type: z.enum(["llama", "smollm3", "granite"]),
  hidden_size: z.number(),
  intermediate_size: z.number(),
  max_position_embeddings: z.number(),
  num_attention_heads: z.number(),
  num_key_value_heads: z.number(),
  num_hidden_layers: z.number(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.number(),
  eos_token_id: z.number(),
  attention_multiplier: z.number().optional(),
  embedding_multiplier: z.number().optional(),
  residual_multiplier: z.number().optional(),
  logits_scaling: z.number().optional(),
});

const tokenizerSchema = z.object({
  pre_tokenizer: z.object({
    type: z.string(),
    pretokenizers: z.array(z.object({ type: z.string() })).optional(),
  }),
  added_tokens: z.array(z.object({ id: z.number(), content: z.string(), special: z.boolean() })),
  model: z.object({
    vocab: z.record(z.string(), z.number()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((two) => two.join(" "))])),
  }),
});

/** llama.cpp knows pre-tokenizers only by name. These are the ones of SmolLM and Granite 3. */
const PRE_TOKENIZERS: Record<string, string> = {
  "llama Digits ByteLevel": "smollm",
  "smollm3 Split ByteLevel": "smaug-bpe",
  "granite ByteLevel": "refact",
};

const TOKEN = { normal: 1, control: 3, added: 4 };

const NAMES = [
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
  ["model.layers", "blk"],
  ["input_layernorm", "attn_norm"],
  ["post_attention_layernorm", "ffn_norm"],
  ["self_attn.q_proj", "attn_q"],
  ["self_attn.k_proj", "attn_k"],
  ["self_attn.v_proj", "attn_v"],
  ["self_attn.o_proj", "attn_output"],
  ["mlp.gate_proj", "ffn_gate"],
  ["mlp.up_proj", "ffn_up"],
  ["mlp.down_proj", "ffn_down"],
] as const;

/** A SmolLM or Granite 3 checkpoint under the names and row order that llama.cpp expects. */
export function llamaLayout(checkpoint: Checkpoint): Layout {
  const config = configSchema.parse(checkpoint.config);
  const tokenizer = tokenizerSchema.parse(checkpoint.tokenizer);
  const { model, added_tokens: added, pre_tokenizer: splitter } = tokenizer;
  const family = config.model_type;
  const stages = (splitter.pretokenizers ?? [splitter]).map(({ type }) => type);
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added) tokens[id] = content;
  const types = new Int32Array(tokens.length).fill(TOKEN.normal);
  for (const { id, special } of added) types[id] = special ? TOKEN.control : TOKEN.added;
  const headSize = config.hidden_size / config.num_attention_heads;
  // Granite is a Llama with four more constants.
  const scales = Object.entries({
    "attention.scale": config.attention_multiplier,
    embedding_scale: config.embedding_multiplier,
    residual_scale: config.residual_multiplier,
    logit_scale: config.logits_scaling,
  }).flatMap(([key, float]) => (float ? [[`${family}.${key}`, { float }] as const] : []));

  return {
    metadata: {
      "general.architecture": family,
      [`${family}.block_count`]: config.num_hidden_layers,
      [`${family}.context_length`]: config.max_position_embeddings,
      [`${family}.embedding_length`]: config.hidden_size,
      [`${family}.feed_forward_length`]: config.intermediate_size,
      [`${family}.attention.head_count`]: config.num_attention_heads,
      [`${family}.attention.head_count_kv`]: config.num_key_value_heads,
      [`${family}.attention.layer_norm_rms_epsilon`]: { float: config.rms_norm_eps },
      [`${family}.rope.freq_base`]: { float: config.rope_theta },
      [`${family}.rope.dimension_count`]: headSize,
      [`${family}.vocab_size`]: tokens.length,
      ...Object.fromEntries(scales),
      "tokenizer.ggml.model": "gpt2",
      "tokenizer.ggml.pre": z.string().parse(PRE_TOKENIZERS[[family, ...stages].join(" ")]),
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.token_type": types,
      "tokenizer.ggml.merges": model.merges,
      "tokenizer.ggml.bos_token_id": config.bos_token_id,
      "tokenizer.ggml.eos_token_id": config.eos_token_id,
      "tokenizer.ggml.add_bos_token": false,
      "tokenizer.chat_template": z.string().parse(checkpoint.chatTemplate),
    },
    tensors: checkpoint.tensors.map((tensor) => {
      const name = NAMES.reduce((result, [from, to]) => result.replace(from, to), tensor.name);
      const read = /attn_[qk]\./.test(name)
        ? async () => interleaveHalves(await tensor.read(), headSize, config.hidden_size)
        : tensor.read;
      return { ...tensor, name, read };
    }),
  };
}

/** Transformers rotates a head's first half against its second; llama.cpp rotates adjacent rows. */
function interleaveHalves(values: Float32Array, headSize: number, width: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / width; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead % 2) * (headSize / 2) + (inHead >> 1);
    result.set(values.subarray(source * width, (source + 1) * width), row * width);
  }
  return result;
}
