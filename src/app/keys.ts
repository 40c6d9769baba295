// Keeps API keys out of files, prompts and output.
import type { Model } from "../model/model.ts";
import type { PreparedModel } from "../model/prepare.ts";

/** A shorter "key" is a placeholder, and hiding it would mangle ordinary words. */
const SHORTEST_KEY = 8;
const LONGEST_KEY = 210;

/** Google's and OpenAI's keys, known by their shape even when they are not in the settings. */
const KEY_SHAPES = [/AIza[\w-]{35}/, /AQ\.[\w-]{40,200}/, /sk-(?=[\w-]{0,40}[A-Z])[\w-]{40,200}/];
/** Not inside a longer run of such characters, which base64 would match by chance. */
const ANY_KEY = new RegExp(
  `(?<![\\w+/-])(?:${KEY_SHAPES.map(({ source }) => source).join("|")})(?![\\w+/-])`,
  "g",
);

export function redact(text: string, keys: readonly string[]): string {
  return keys
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((rest, key) => rest.replaceAll(key, "[key]"), text)
    .replace(ANY_KEY, "[key]");
}

/** A copy with every text redacted, however deep in arrays and plain objects. */
export function redactAll<T>(value: T, keys: readonly string[]): T {
  const clean = (each: unknown): unknown => {
    if (typeof each === "string") return redact(each, keys);
    if (Array.isArray(each)) return each.map(clean);
    if (!each || Object.getPrototypeOf(each) !== Object.prototype) return each;
    return Object.fromEntries(Object.entries(each).map(([name, inner]) => [name, clean(inner)]));
  };
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only texts have changed
  return clean(value) as T;
}

/** A stream's last word may be the start of a key, so it waits for the next piece. */
const finishedWords = (text: string): string =>
  text.slice(0, -LONGEST_KEY) + text.slice(-LONGEST_KEY).replace(/[\w.-]+$/, "");

/** A model that is neither told a key nor able to say one. */
export function withoutKeys(model: PreparedModel, keys: readonly string[]): PreparedModel {
  const generate: Model["generate"] = async (request, options = {}) => {
    const { onText } = options;
    // A model's own messages go back as they came, because Gemini signs them.
    const messages = request.messages.map((message) =>
      message.role === "model" ? message : redactAll(message, keys),
    );
    const { parts, ...reply } = await model.generate(
      { ...request, system: redact(request.system, keys), messages },
      { ...options, onText: onText && ((text) => onText(redact(finishedWords(text), keys))) },
    );
    if (reply.text) onText?.(redact(reply.text, keys));
    return { ...redactAll(reply, keys), parts };
  };
  return { ...model, generate };
}
