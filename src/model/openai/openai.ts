import { EventSourceParserStream } from "eventsource-parser/stream";
import * as z from "zod";
import { TaskHelperError } from "../../errors.ts";
import { tryJson } from "../../json.ts";
import { type Message, type Model, type ModelRequest, type Reply, textOf } from "../model.ts";
import {
  brokenStream,
  LONGEST_REPLY,
  quoteServer,
  replyTooLong,
  temporaryFailure,
} from "../retry.ts";
import { type OpenAiConnection, post, serverError } from "./client.ts";

const callDelta = z.object({
  index: z.number().default(0),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.string().nullish() }).nullish(),
});

const chunkSchema = z.object({
  model: z.string().nullish(),
  error: serverError.nullish(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
  choices: z
    .array(
      z.object({
        delta: z
          .object({ content: z.string().nullish(), tool_calls: z.array(callDelta).nullish() })
          .nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
});

/** A model on any server that speaks OpenAI's chat protocol. */
export function openaiCompatible(connection: OpenAiConnection): Model {
  return {
    name: connection.model,
    reads: ["image"],
    generate: (request, options = {}) =>
      post(
        connection,
        { path: "chat/completions", body: toBody(request) },
        (response, { alive }) =>
          collect(response, connection, (text) => {
            alive();
            options.onText?.(text);
          }),
        options,
      ),
  };
}

function toBody({ system, messages, schema, tools = [] }: ModelRequest): object {
  return {
    stream: true,
    stream_options: { include_usage: true },
    messages: [{ role: "system", content: system }, ...messages.flatMap(toMessages)],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    }),
    ...(schema && {
      response_format: {
        type: "json_schema",
        json_schema: { name: "reply", strict: true, schema },
      },
    }),
  };
}

function toMessages(message: Message): object[] {
  if (message.role === "tool") {
    return message.results.map(({ call, result }) => ({
      role: "tool",
      tool_call_id: call.id,
      content: JSON.stringify(result),
    }));
  }
  const text = textOf(message);
  if (message.role === "model") {
    const calls = message.calls?.map(({ id, name, args }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    return [{ role: "assistant", content: text, ...(calls?.length && { tool_calls: calls }) }];
  }
  const images = (message.media ?? []).map(({ mimeType, data }) => ({
    type: "image_url",
    image_url: { url: `data:${mimeType};base64,${data}` },
  }));
  return [
    { role: "user", content: images.length > 0 ? [{ type: "text", text }, ...images] : text },
  ];
}

async function collect(
  response: Response,
  { model, apiKey }: OpenAiConnection,
  onChunk: (text: string) => void,
): Promise<Reply> {
  const reply: Reply = { text: "", model, usage: { inputTokens: 0, outputTokens: 0 } };
  const calls = new Map<number, { id: string; name: string; json: string }>();
  let finish: string | undefined;
  const events = response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  for await (const { data } of events ?? []) {
    if (data === "[DONE]") break;
    const { error, choices, usage, model: answeredBy } = chunkSchema.parse(JSON.parse(data));
    if (error) throw temporaryFailure(`${model} failed in mid-reply${quoteServer(error, apiKey)}`);
    reply.text += choices?.[0]?.delta?.content ?? "";
    for (const { index, id, function: piece } of choices?.[0]?.delta?.tool_calls ?? []) {
      const call = calls.get(index) ?? { id: id || `call_${index}`, name: "", json: "" };
      calls.set(index, {
        ...call,
        name: call.name || (piece?.name ?? ""),
        json: call.json + (piece?.arguments ?? ""),
      });
    }
    if (reply.text.length > LONGEST_REPLY) throw replyTooLong(model);
    finish = choices?.[0]?.finish_reason ?? finish;
    reply.model = answeredBy || reply.model;
    if (usage) {
      reply.usage = { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
    }
    onChunk(reply.text);
  }
  if (finish === undefined) throw brokenStream(model);
  if (finish === "length") throw replyTooLong(model);
  if (finish === "content_filter") {
    const message = `${model} declined to answer (content filter).`;
    throw new TaskHelperError("model", message, "Try other words.");
  }
  return {
    ...reply,
    calls: [...calls.values()].map(({ id, name, json }) => ({
      id,
      name,
      // Arguments that are not JSON stay text, which the tool then reports to the model.
      args: tryJson(json || "{}") ?? json,
    })),
  };
}
