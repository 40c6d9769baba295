// oxlint-disable no-control-regex -- the signatures of file formats hold control characters
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { type ErrorCode, messageOf, systemCode, TaskHelperError } from "../errors.ts";
import type { Media } from "../model/model.ts";
import type { RunOptions } from "../progress.ts";
import { toUtf8 } from "../storage/decode.ts";
import { clip, plainText } from "../text.ts";

const LARGEST_TEXT = 2_000_000;
const LARGEST_MEDIA = 20_000_000;

const MEDIA: [signature: RegExp, mimeType: string][] = [
  [/^%PDF-/, "application/pdf"],
  [/^\x89PNG/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^RIFF[^]{4}WEBP/, "image/webp"],
];

/** Documents that we cannot read, by their first bytes. An archive is known by the names in it. */
const OTHER_FORMATS: [signature: RegExp, name: string][] = [
  [/^(?:\xef\xbb\xbf)?\{\\rtf/, "a Rich Text (RTF) document"],
  [/^PK\x03\x04[^]*word\//, "a Word document (.docx)"],
  [/^PK\x03\x04[^]*xl\/workbook/, "an Excel workbook (.xlsx)"],
  [/^PK\x03\x04[^]*ppt\/slides/, "a PowerPoint presentation (.pptx)"],
  [/^PK\x03\x04[^]*oasis\.opendocument/, "an OpenDocument file"],
  [/^PK\x03\x04[^]*Index\/Document\.iwa/, "a Pages, Numbers or Keynote document"],
  [/^PK\x03\x04[^]*epub\+zip/, "an EPUB book"],
  [/^PK\x03\x04/, "a ZIP archive"],
  [/^\xd0\xcf\x11\xe0/, "an older Microsoft Office file (.doc, .xls or .ppt)"],
];

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

interface ReadOptions extends RunOptions {
  code?: ErrorCode;
}

/** A file, or standard input for `-`: its text, if it has any, and its bytes, if it is a PDF or an image. */
export async function readInput(
  path: string,
  options: RunOptions,
): Promise<{ text: string; media?: Media }> {
  const raw = await readUpTo(path, LARGEST_MEDIA, options);
  const bytes = raw.toString("latin1");
  const format = OTHER_FORMATS.find(([signature]) => signature.test(bytes))?.[1];
  if (format) {
    const message = `${nameOf(path)} is ${format}, which task-helper cannot read.`;
    throw new TaskHelperError("input", message, "Save it as plain text, Markdown, HTML or PDF.");
  }
  const mimeType = MEDIA.find(([signature]) => signature.test(bytes))?.[1];
  if (!mimeType) {
    const text = toText(path, raw, options);
    const isHtml =
      /\.x?html?$/i.test(path) || /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i.test(text);
    return { text: isHtml ? await htmlText(path, text) : text };
  }
  if (raw.length > LARGEST_MEDIA) {
    const message = `${nameOf(path)} is over the limit of 20 MB for a PDF or an image.`;
    throw new TaskHelperError("input", message, "Give a smaller one.");
  }
  const media = { mimeType, data: raw.toString("base64") };
  return { text: mimeType === "application/pdf" ? await pdfText(path, raw) : "", media };
}

/** The text of a text file or a PDF, which must have some. */
export async function readDocument(path: string, options: RunOptions): Promise<string> {
  const { text, media } = await readInput(path, options);
  if (text.trim()) return text;
  const message = `${nameOf(path)} ${media ? "has no text to read" : "is empty"}.`;
  throw new TaskHelperError(
    "input",
    message,
    media ? "Give a text file, or a PDF that is not a scan." : "Put some text in it.",
  );
}

export async function readSettingsFile(path: string): Promise<string> {
  const options = { code: "settings" } as const;
  return toText(path, await readUpTo(path, LARGEST_TEXT, options), options);
}

const FRONT_MATTER = /^\s*(---|\+\+\+) *\n(?=\s*[\w"#])((?:.*\n)*?)(?:\1|\.\.\.) *(?:\n|$)/;
const LIST_MARKER = /^(?:(?:[-*+•]|\d+[.)])\s+(?:\[.?\]\s*)?|\[.?\]\s*|[☐☑☒]\s*)/;

/** What a document is about: the title in its front matter, its first line, or its list's items. */
export function titleOf(document: string): string {
  const [block = "", , fields = ""] = FRONT_MATTER.exec(document) ?? [];
  const [, value] = /^(?:title|goal) *[:=] *([^\s>|].*)/im.exec(fields) ?? [];
  const title = value?.trim().replace(/^(["'])(.*)\1$/, "$2") || undefined;
  // Text between two rules is not front matter.
  const body = /^[\w-]+ *[:=]/m.test(fields) ? document.slice(block.length) : document;
  const lines = body
    .replace(/<!--[^]*?(?:-->|$)/g, "")
    .split("\n")
    .filter((line) => /[\p{L}\p{N}]/u.test(line) && !/^\s*(?:```|\[?!\[)/.test(line))
    .map((line) => line.trim());
  const [first = ""] = lines;
  // No one item of a list is the goal.
  const items = LIST_MARKER.test(first) ? lines.filter((line) => LIST_MARKER.test(line)) : [first];
  return clip(title ?? items.slice(0, 100).map(withoutMarkup).join("; "), 200);
}

function withoutMarkup(line: string): string {
  return clip(line, 1000)
    .replace(LIST_MARKER, "")
    .replace(/^[#>]+\s*|\s+#+$|\*\*/g, "")
    .replace(/\[([^\]]+)\]\([^)]*\)/g, "$1")
    .replace(/^(?:title|goal): +|:$/gi, "");
}

const nameOf = (path: string): string => (path === "-" ? "Standard input" : path);

async function htmlText(path: string, html: string): Promise<string> {
  const { convert } = await import("html-to-text");
  const headings = [1, 2, 3, 4, 5, 6].map((level) => ({
    selector: `h${level}`,
    options: { uppercase: false },
  }));
  const skipped = ["img", "nav", "svg", "template"].map((selector) => ({
    selector,
    format: "skip",
  }));
  const text = convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      ...headings,
      ...skipped,
      { selector: "a", options: { ignoreHref: true } },
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({
        selector,
        format: "inlineSurround",
        options: { suffix: " " },
      })),
    ],
  }).trim();
  if (text) return plainText(text);
  const hint = "Copy the text from a browser, or print the page as a PDF.";
  throw new TaskHelperError("input", `${nameOf(path)} is a web page with no text.`, hint);
}

async function pdfText(path: string, raw: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  try {
    // At any higher verbosity the library prints warnings on stdout.
    const { text: pages } = await extractText(
      await getDocumentProxy(new Uint8Array(raw), { verbosity: 0 }),
    );
    return plainText(pages.join("\n\n")).trim();
  } catch (error) {
    const message = `Cannot read the PDF ${nameOf(path)}: ${messageOf(error)}`;
    throw new TaskHelperError("input", message, "Check that it opens, and has no password.", {
      cause: error,
    });
  }
}

function toText(path: string, raw: Buffer, { code = "input", onProgress }: ReadOptions): string {
  const name = nameOf(path);
  if (raw.length > LARGEST_TEXT) {
    const message = `${name} is over the limit of 2 MB for a text file.`;
    throw new TaskHelperError(code, message, "Give only the part that matters.");
  }
  const decoded = toUtf8(raw);
  if (decoded.bytes.includes(0)) {
    const message = `${name} is not text in UTF-8, UTF-16 or Windows-1252.`;
    throw new TaskHelperError(code, message, "Save it as plain UTF-8 text.");
  }
  if (!decoded.encoding.startsWith("UTF-")) {
    onProgress?.({
      type: "notice",
      message: `${name} is not UTF-8, so it was read as Windows-1252.`,
    });
  }
  return plainText(decoded.bytes.toString());
}

/** Stops just past the limit, so an endless source is refused at once. */
async function readUpTo(path: string, limit: number, options: ReadOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream: Readable = path === "-" ? process.stdin : createReadStream(path);
    options.signal?.addEventListener("abort", () => stream.destroy(), { once: true });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > limit) break;
    }
  } catch (error) {
    const reason = systemCode(error) ?? "unknown error";
    const message = `Cannot read ${path}: ${CAUSES[reason] ?? reason}.`;
    throw new TaskHelperError(options.code ?? "input", message, "Check the path.", {
      cause: error,
    });
  }
  return Buffer.concat(chunks);
}
