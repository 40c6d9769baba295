import { type ModelRequest, textOf } from "../../model/model.ts";
import type { Plan } from "../../plan/plan.ts";
import { counted, plainText } from "../../text.ts";
import { type Screen, stack } from "./layout.ts";

/** A request exactly as it would go out, so it is not wrapped. */
export function renderRequest({ color }: Screen, model: string, request: ModelRequest): string[] {
  const section = (title: string, text: string): string[] => [color.bold(title), plainText(text)];
  return stack(
    section("Model", model),
    section("System instruction", request.system),
    ...request.messages.map((message) =>
      section(`Message from the ${message.role}`, textOf(message)),
    ),
    request.schema ? section("Reply schema", JSON.stringify(request.schema)) : [],
  );
}

export function describeUsage(
  { model, usage }: Pick<Plan, "model" | "usage">,
  ms?: number,
): string {
  return [
    model,
    usage && counted(usage.requests, "request"),
    usage && `${usage.inputTokens} tokens in, ${usage.outputTokens} out`,
    ms !== undefined && `${(ms / 1000).toFixed(1)} s`,
  ]
    .filter(Boolean)
    .join(" · ");
}
