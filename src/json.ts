import { getBuiltinModule } from "node:process";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value of a JSON text, or undefined if it is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text) as unknown;
  } catch {
    return undefined;
  }
}

/** A SHA-256 of any JSON value. The crypto module loads on first use, as it slows every start. */
export function digest(value: unknown): string {
  return getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(value));
}
