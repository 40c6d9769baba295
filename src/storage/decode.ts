import { isUtf8 } from "node:buffer";
import { decodeBuffer } from "./parsers.cjs";

/** Text as editors and shells save it: UTF-8, what a byte order mark says, or else Windows-1252. */
export function decodeText(bytes: Buffer): { text: string; encoding: string } {
  const utf16 = utf16Order(bytes);
  if (!utf16 && isUtf8(bytes)) return { text: withoutMarks(bytes.toString()), encoding: "UTF-8" };
  const encoding = utf16 ?? "Windows-1252";
  const text = decodeBuffer(bytes, { transportLayerEncodingLabel: encoding });
  return { text: withoutMarks(text), encoding };
}

/**
 * A stored file as UTF-8. We wrote it as that, so a line that still is UTF-8 is left alone: one
 * accent added in an old editor must not garble every other entry.
 */
export function toUtf8(raw: Buffer): { bytes: Buffer; encoding: string } {
  if (utf16Order(raw)) {
    const { text, encoding } = decodeText(raw);
    return { bytes: Buffer.from(text), encoding };
  }
  let bytes = raw;
  while (bytes.toString("utf8", 0, 3) === "\ufeff") bytes = bytes.subarray(3);
  if (isUtf8(bytes)) return { bytes, encoding: "UTF-8" };
  const decodeLine = (line: string): string => decodeText(Buffer.from(line, "latin1")).text;
  const text = bytes.toString("latin1").replace(/^.*?[\x80-\xff].*/gm, decodeLine);
  return { bytes: Buffer.from(text), encoding: "Windows-1252" };
}

/** By the byte order mark or, as RFC 4627 has it, by the zero bytes of the first two characters. */
export function utf16Order([a, b, c, d]: Buffer): "UTF-16LE" | "UTF-16BE" | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "UTF-16LE";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "UTF-16BE";
  return undefined;
}

const withoutMarks = (text: string): string => text.replace(/^\ufeff+/, "");
