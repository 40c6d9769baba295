type Metadata = Record<string, string | boolean | number | { float: number } | List>;
type List = string[] | Int32Array;

export interface Tensor {
  name: string;
  /** Outermost dimension first, as PyTorch has it. */
  shape: number[];
  read: () => Promise<Float32Array>;
}

/** A model as its publisher saved it: its settings, tokenizer and weights. */
export interface Checkpoint {
  config: unknown;
  tokenizer: unknown;
  chatTemplate: string | undefined;
  tensors: Tensor[];
}

/** A model as llama.cpp wants it. */
export interface Layout {
  metadata: Metadata;
  tensors: Tensor[];
}

const VALUE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const FILE_TYPE = { 4: 2, 8: 7 };
const ALIGNMENT = 32;
const BLOCK = 32;

/** How many bits a weight is rounded to. */
export type Bits = 4 | 8;

interface Format {
  id: number;
  blockBytes: number;
  encode: (values: Float32Array) => Buffer;
}

const FORMATS: Record<Bits | "floats", Format> = {
  4: { id: 2, blockBytes: 2 + BLOCK / 2, encode: toFourBits },
  8: { id: 8, blockBytes: 2 + BLOCK, encode: toEightBits },
  floats: {
    id: 0,
    blockBytes: 4 * BLOCK,
    encode: ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength),
  },
};

/** The bytes of a GGUF version 3 file: the header, then one piece per tensor. */
export async function* encodeGguf(layout: Layout, bits: Bits): AsyncGenerator<Buffer> {
  const { metadata, tensors } = layout;
  const entries = Object.entries({
    ...metadata,
    "general.file_type": FILE_TYPE[bits],
    "general.quantization_version": 2,
  });
  const header = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(text(key), typed(value));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape } = tensor;
    const format = formatOf(tensor, bits);
    header.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    header.push(uint32(format.id), uint64(offset));
    offset += aligned((shape.reduce((a, b) => a * b) / BLOCK) * format.blockBytes);
  }
  yield padded(Buffer.concat(header));
  for (const tensor of tensors) yield padded(formatOf(tensor, bits).encode(await tensor.read()));
}

function formatOf({ name, shape }: Tensor, bits: Bits): Format {
  // Position and type embeddings are added as they are, so they stay floats.
  if (shape.length !== 2 || /^(position_embd|token_types)/.test(name)) return FORMATS.floats;
  // The table of tokens also chooses each next token, and suffers most from rounding.
  return FORMATS[/^(token_embd|output)\./.test(name) ? 8 : bits];
}

/** Q8_0: each 32 weights become a half-precision scale and 32 signed bytes. */
function toEightBits(values: Float32Array): Buffer {
  const { blockBytes } = FORMATS[8];
  const bytes = Buffer.alloc((values.length / BLOCK) * blockBytes);
  for (let start = 0, at = 0; start < values.length; start += BLOCK, at += blockBytes) {
    const largest = Math.abs(largestInBlock(values, start));
    if (largest === 0) continue;
    bytes.writeUInt16LE(toHalf(largest / 127), at);
    const scale = 127 / largest;
    for (let i = 0; i < BLOCK; i++)
      bytes[at + 2 + i] = Math.floor(values[start + i]! * scale + 0.5);
  }
  return bytes;
}

/** Q4_0: a scale, then weights i and i + 16 in each byte, as -8 to 7 stored plus 8. */
function toFourBits(values: Float32Array): Buffer {
  const { blockBytes } = FORMATS[4];
  const bytes = Buffer.alloc((values.length / BLOCK) * blockBytes);
  for (let start = 0, at = 0; start < values.length; start += BLOCK, at += blockBytes) {
    const largest = largestInBlock(values, start);
    if (largest === 0) continue;
    bytes.writeUInt16LE(toHalf(largest / -8), at);
    const scale = -8 / largest;
    for (let i = 0; i < BLOCK / 2; i++) {
      const low = Math.min(15, (values[start + i]! * scale + 8.5) | 0);
      const high = Math.min(15, (values[start + i + BLOCK / 2]! * scale + 8.5) | 0);
      bytes[at + 2 + i] = low | (high << 4);
    }
  }
  return bytes;
}

/** The weight furthest from zero, with its sign. */
function largestInBlock(values: Float32Array, start: number): number {
  let largest = 0;
  for (let i = start; i < start + BLOCK; i++) {
    if (Math.abs(values[i]!) > Math.abs(largest)) largest = values[i]!;
  }
  return largest;
}

/** The IEEE half-precision bits of a number other than zero. Node 20 has no Float16Array. */
function toHalf(value: number): number {
  if (value < 0) return 0x8000 | toHalf(-value);
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  return (exponent + 14) * 1024 + Math.round((value / 2 ** exponent) * 1024);
}

function typed(value: Metadata[string]): Buffer {
  if (typeof value === "string") return tagged(VALUE.string, [text(value)]);
  if (typeof value === "boolean") return tagged(VALUE.bool, [Buffer.of(Number(value))]);
  if (typeof value === "number") return tagged(VALUE.uint32, [uint32(value)]);
  if ("float" in value) {
    return tagged(VALUE.float32, [Buffer.from(Float32Array.of(value.float).buffer)]);
  }
  const items = Array.isArray(value)
    ? tagged(VALUE.string, [uint64(value.length), ...value.map(text)])
    : tagged(VALUE.int32, [uint64(value.length), Buffer.from(value.buffer)]);
  return tagged(VALUE.array, [items]);
}

const tagged = (type: number, parts: Buffer[]): Buffer => Buffer.concat([uint32(type), ...parts]);
const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer =>
  Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (size: number): number => Math.ceil(size / ALIGNMENT) * ALIGNMENT;
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], aligned(bytes.length));
