import * as z from "zod";
import type { Checkpoint, Layout } from "./gguf.ts";

const configSchema = z.object({
  model_type: z.literal("bert"),
  hidden_size: z.number(),
  intermediate_size: z.number(),
  max_position_embeddings: z.number(),
  num_attention_heads: z.number(),
  num_hidden_layers: z.number(),
  layer_norm_eps: z.number(),
  type_vocab_size: z.number(),
});

const tokenizerSchema = z.object({
  model: z.object({ type: z.literal("WordPiece"), vocab: z.record(z.string(), z.number()) }),
});

const MEAN_POOLING = 1;
const TOKEN = { normal: 1, control: 3 };

const NAMES = [
  ["embeddings.word_embeddings", "token_embd"],
  ["embeddings.position_embeddings", "position_embd"],
  ["embeddings.token_type_embeddings", "token_types"],
  ["embeddings.LayerNorm", "token_embd_norm"],
  ["encoder.layer", "blk"],
  ["attention.self.query", "attn_q"],
  ["attention.self.key", "attn_k"],
  ["attention.self.value", "attn_v"],
  ["attention.output.dense", "attn_output"],
  ["attention.output.LayerNorm", "attn_output_norm"],
  ["intermediate.dense", "ffn_up"],
  ["output.dense", "ffn_down"],
  ["output.LayerNorm", "layer_output_norm"],
] as const;

/** A sentence-transformers BERT checkpoint under the names that llama.cpp expects. */
export function bertLayout(checkpoint: Checkpoint): Layout {
  const config = configSchema.parse(checkpoint.config);
  const { vocab } = tokenizerSchema.parse(checkpoint.tokenizer).model;
  const tokens: string[] = [];
  // WordPiece marks the pieces that go on a word; llama.cpp marks those that begin one.
  for (const [token, id] of Object.entries(vocab)) {
    tokens[id] = isControl(token) ? token : `▁${token}`.replace(/^▁##/, "");
  }
  return {
    metadata: {
      "general.architecture": "bert",
      "bert.block_count": config.num_hidden_layers,
      "bert.context_length": config.max_position_embeddings,
      "bert.embedding_length": config.hidden_size,
      "bert.feed_forward_length": config.intermediate_size,
      "bert.attention.head_count": config.num_attention_heads,
      "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
      "bert.attention.causal": false,
      "bert.pooling_type": MEAN_POOLING,
      "tokenizer.ggml.model": "bert",
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.token_type": Int32Array.from(
        tokens,
        (token) => TOKEN[isControl(token) ? "control" : "normal"],
      ),
      "tokenizer.ggml.token_type_count": config.type_vocab_size,
      "tokenizer.ggml.bos_token_id": vocab["[CLS]"]!,
      // Misspelt in the format.
      "tokenizer.ggml.seperator_token_id": vocab["[SEP]"]!,
      "tokenizer.ggml.unknown_token_id": vocab["[UNK]"]!,
    },
    tensors: checkpoint.tensors
      .filter(({ name }) => !/^pooler|position_ids/.test(name))
      .map((tensor) => ({
        ...tensor,
        name: NAMES.reduce((result, [from, to]) => result.replace(from, to), tensor.name),
      })),
  };
}

const isControl = (token: string): boolean => /^\[.+\]$/.test(token);
