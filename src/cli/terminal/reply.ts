// Shows a chat reply as it is written: rendered in a terminal, and raw in a pipe.
import { plainText } from "../../text.ts";
import type { Output } from "./output.ts";

const FRAME_MS = 50;

export interface ReplyView {
  /** The whole text so far. It starts again after a retry, or when it turns out to be thinking. */
  update: (text: string) => void;
  /** Makes way for other output. */
  interrupt: () => void;
  finish: (reply: string) => void;
}

/** A pipe cannot take anything back, so unless it `streams` it gets the reply only when whole. */
export function rawReply(output: Output, streams: boolean): ReplyView {
  let shown = "";
  const show = (text: string): void => {
    if (!text.startsWith(shown)) {
      output.endLine();
      shown = "";
    }
    output.write(text.slice(shown.length));
    shown = text;
  };
  return {
    update(whole) {
      const text = plainText(whole).trim();
      if (streams && !shown.startsWith(text)) show(text);
    },
    interrupt() {},
    finish(reply) {
      show(reply);
      output.endLine();
    },
  };
}

/** Redraws the end of the reply in place, so that only the finished one enters the scrollback. */
export async function renderedReply(output: Output): Promise<ReplyView> {
  const { asRows, renderMarkdown } = await import("../render/markdown.ts");
  const { screen } = output;
  let shown: string[] = [];
  let latest = "";
  let frame: NodeJS.Timeout | undefined;

  const draw = (lines: string[]): void => {
    clearTimeout(frame);
    frame = undefined;
    const changed = shown.findIndex((line, at) => line !== lines[at]);
    const kept = changed < 0 ? shown.length : changed;
    // The last line feed tells the output that the cursor is at the start of a line.
    const erase = kept < shown.length ? `\r\x1b[${shown.length - kept}A\x1b[J\x1b[A\n` : "";
    const text =
      erase +
      lines
        .slice(kept)
        .map((line) => `${line}\n`)
        .join("");
    if (text) output.write(text);
    shown = lines;
  };
  const drawLatest = (): void => {
    const { rows, columns } = process.stdout;
    const lines = renderMarkdown(screen, latest);
    draw(
      asRows({ ...screen, width: columns || screen.width }, lines).slice(
        -Math.max((rows || 24) - 2, 1),
      ),
    );
  };
  return {
    update(text) {
      latest = text;
      frame ??= setTimeout(drawLatest, FRAME_MS);
    },
    interrupt: () => draw([]),
    finish(reply) {
      draw(renderMarkdown(screen, reply));
      shown = [];
    },
  };
}
