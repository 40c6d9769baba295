import { fitNotes } from "../app/brief.ts";
import { remember } from "../app/memories.ts";
import type { Workspace } from "../app/workspace.ts";
import { TaskHelperError } from "../errors.ts";
import { dataBlock, type Media, type Model } from "../model/model.ts";
import type { RunOptions } from "../progress.ts";

export interface Attachment {
  name: string;
  /** Empty for an image or a scan. */
  text: string;
  media?: Media | undefined;
}

/** A file's text becomes a note. The model gets the file itself if it can read that kind. */
export async function attach(
  workspace: Workspace,
  model: Model,
  { name, text, media }: Attachment,
  options: RunOptions,
): Promise<{ id?: string; block?: string; media?: Media[] }> {
  const isReadable =
    media && model.reads?.includes(media.mimeType === "application/pdf" ? "pdf" : "image");
  if (!isReadable && !text.trim()) {
    const message = media
      ? `${model.name} cannot read ${name}, which has no text.`
      : `${name} is empty.`;
    throw new TaskHelperError("input", message, "Attach a text file, or use a Gemini model.");
  }
  const note = text.trim()
    ? await remember(workspace, text, { ...options, title: name })
    : undefined;
  if (note)
    options.onProgress?.({ type: "notice", message: `${name} is saved as note ${note.id}.` });
  if (isReadable) return { id: note?.id, media: [media] };
  return {
    id: note?.id,
    block: `Attached:\n${dataBlock("notes", `${name}\n\n${fitNotes(text, model, options)}`)}`,
  };
}
