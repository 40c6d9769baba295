import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openaiCompatible } from "../../src/integrations/models.ts";
import { startOllama, startOpenAi } from "../support/openai.ts";
import { closedAfterTest, sandbox } from "../support/sandbox.ts";
import { sendJson, serve } from "../support/server.ts";

const TOOLS = [
  {
    name: "remember",
    parameters: {},
    effect: "adds",
    description: "Save a fact.",
    example: { said: "I am Bo", args: { text: "Bo" } },
  },
];
const saying = (text, fields) => ({
  system: "Be brief.",
  messages: [{ role: "user", text }],
  ...fields,
});
const WITH_TOOLS = saying("I am Ada", { tools: TOOLS });
const LONG = saying("Some more words. ".repeat(3000));

async function connect(starting, options) {
  const server = closedAfterTest(await starting);
  const model = openaiCompatible({
    model: "m",
    baseUrl: `${server.url}/v1`,
    apiKey: "sk-secret-key",
    retrySeconds: 0,
    ...options,
  });
  const notices = [];
  const onProgress = ({ message }) => message && notices.push(message);
  return {
    model,
    notices,
    ask: (request, more) => model.generate(request, { onProgress, ...more }),
    sent: () => server.requests.filter(({ url }) => url !== "/api/show").map(({ body }) => body),
  };
}

/** The request that follows a reply's tool calls. */
function withResults(request, { text, calls, parts }) {
  const results = calls.map((call) => ({ call, result: { status: "success" } }));
  const messages = [
    { role: "model", text, calls, parts },
    { role: "tool", results },
  ];
  return { ...request, messages: [...request.messages, ...messages] };
}

it.each([
  ["ollama:qwen3:8b", "qwen3:8b", "/api/chat", undefined],
  ["openai:large", "large", "/v1/chat/completions", "Bearer sk-secret-key"],
])("plans with %s", async (choice, model, url, authorization) => {
  const { run, gemini, history } = await sandbox();
  const server = closedAfterTest(await startOllama({}));
  const env = {
    OLLAMA_HOST: new URL(server.url).host,
    OPENAI_BASE_URL: `${server.url}/v1/`,
    OPENAI_API_KEY: "sk-secret-key",
  };
  await run(["Run", "--mode", "simple", "--model", choice], { env });
  expect(history()).toMatchObject([{ model, usage: { outputTokens: 7 } }]);
  expect(server.requests.at(-1).url).toBe(url);
  expect(server.requests.at(-1).headers.authorization).toBe(authorization);
  expect(gemini.requests).toEqual([]);
});

it("says how to stop asking a server that has no embedding model", async () => {
  const { th, run } = await sandbox();
  const refusal = { status: 501, message: "This server does not support embeddings." };
  const server = closedAfterTest(await startOpenAi(refusal));
  await th("remember", "Likes tea");
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, TASK_HELPER_MODEL: "openai:m" };
  const { stdout, stderr } = await run(["recall", "tea"], { env });
  expect(stdout).toContain("Likes tea");
  expect(stderr).toMatch(/does not support embeddings\.\sSet\sTASK_HELPER_EMBEDDER/);
});

describe.each([
  ["openai", false, 'data: {"error":{"message":"Out of memory"}}\n\n'],
  ["ollama", true, '{"error":"Out of memory"}\n'],
])("the %s package", (_, ollama, errorInStream) => {
  const answering = (status, text) =>
    serve(({ url }, response) =>
      url === "/api/show"
        ? sendJson(response, { model_info: {} })
        : response.writeHead(status).end(text),
    );

  it("sends nothing from the environment, and no key unless there is one", async () => {
    vi.stubEnv("OPENAI_API_KEY", "stray");
    vi.stubEnv("OPENAI_ORG_ID", "stray");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Token: stray");
    onTestFinished(() => void vi.unstubAllEnvs());
    const server = await startOllama({});
    await (await connect(server, { ollama, apiKey: undefined })).ask(saying("Hi"));
    expect(JSON.stringify(server.requests)).not.toMatch(/stray|authorization|stainless/);
  });

  it.each([
    [200, errorInStream, "failed in mid-reply: Out of memory."],
    [504, "Gateway timed out", "HTTP 504: Gateway timed out."],
    [307, "", "HTTP 307"],
  ])("has a reply with the status %i explained", async (status, text, cause) => {
    const { ask } = await connect(answering(status, text), { ollama });
    await expect(ask(saying("Hi"))).rejects.toThrow(cause);
  });

  it("gives the odds of the first token, or none where they are refused", async () => {
    const replies = [{ reply: "Yes, and a good deal more besides." }, { reply: "Yes" }];
    const request = saying("Is it?", { wantsOdds: true, temperature: 0 });
    const able = await connect(startOllama({}, replies[0]), { ollama });
    expect((await able.ask(request)).odds).toEqual([
      { token: expect.stringMatching(/^Yes/), logprob: -0.1 },
    ]);
    const model = ollama ? "remote" : "gpt-6-sol";
    const unable = await connect(startOllama({}, replies[1]), { ollama, model });
    const { text, odds } = await unable.ask(request);
    expect([text, odds, unable.notices]).toEqual(["Yes", undefined, []]);
  });

  it("gives up on a stream that falls silent", async () => {
    const server = serve(({ url }, response) =>
      url === "/api/show" ? sendJson(response, { model_info: {} }) : response.flushHeaders(),
    );
    const { ask } = await connect(server, { ollama, timeoutSeconds: 0.2 });
    await expect(ask(saying("Hi"))).rejects.toThrow("Nothing came");
  });
});

describe("an OpenAI-compatible server", () => {
  it("is asked again when the stream has no finish reason", async () => {
    const { ask } = await connect(startOpenAi({ reply: "Half", finish: null }, { reply: "Whole" }));
    expect((await ask(saying("Hi"))).text).toBe("Whole");
  });

  it.each([
    [{ status: 401, message: "Bad key sk-secret-key" }, "settings", "does not accept your API key"],
    [{ status: 400, message: "Odd key sk-secret-key" }, "model", "Odd key [key]"],
    [{ status: 404, message: "model 'm' not found" }, "model", "ollama pull m"],
    [{ finish: "length" }, "model", "output limit"],
  ])("has its %j explained", async (reply, code, cause) => {
    const { ask } = await connect(startOpenAi(reply));
    const error = await ask(saying("Hi")).catch((each) => each);
    expect(error.code).toBe(code);
    expect(`${error.message} ${error.hint}`).toContain(cause);
  });

  it("gets no reasoning with tools once it has refused that, and keeps it for plans", async () => {
    const { ask, sent } = await connect(startOpenAi(), { model: "gpt-6-sol" });
    for (const request of [WITH_TOOLS, WITH_TOOLS, saying("Plan", { temperature: 0.3 })])
      await ask(request);
    expect(sent().map((body) => body.reasoning_effort)).toEqual([
      undefined,
      "none",
      "none",
      undefined,
    ]);
  });

  it("gets tools on /v1/responses when it takes them nowhere else, and stores nothing", async () => {
    const calls = [{ name: "remember", arguments: '{"text":"Ada"}' }];
    const replies = [{ calls }, { reply: "Hello, Ada." }, { finish: "incomplete" }];
    const { ask, sent } = await connect(startOpenAi(...replies), { model: "gpt-6-astra" });
    const first = await ask(WITH_TOOLS);
    expect(first.calls).toMatchObject([{ name: "remember", args: { text: "Ada" } }]);
    expect((await ask(withResults(WITH_TOOLS, first))).text).toBe("Hello, Ada.");
    expect(sent().map(({ store }) => store)).toEqual([undefined, undefined, false, false]);
    await expect(ask(WITH_TOOLS)).rejects.toThrow("output limit");
  });

  it("gets the schema in the prompt once it has refused one", async () => {
    const replies = [{ reply: "{}" }, { reply: "{}" }];
    const { ask, sent, notices } = await connect(startOpenAi(...replies), { model: "deepseek" });
    const request = saying("Hi", { schema: { required: ["steps"] } });
    expect([(await ask(request)).text, (await ask(request)).text]).toEqual(["{}", "{}"]);
    expect(sent()).toHaveLength(3);
    expect(sent()[2].messages[0].content).toContain('{"required":["steps"]}');
    expect(notices).toEqual([expect.stringContaining("takes no JSON schema")]);
  });

  it("has its reasoning taken for the answer only when that is the JSON that was asked for", async () => {
    const replies = [
      { reply: '{"steps":[]}' },
      { reply: 'Perhaps {"steps":[]}' },
      { deltas: [{ reasoning_content: "{}" }] },
    ];
    const { ask } = await connect(startOpenAi(...replies), { model: "qwen3.5" });
    expect((await ask(saying("Hi", { schema: {} }))).text).toBe('{"steps":[]}');
    expect((await ask(saying("Hi", { schema: {} }))).text).toBe("");
    expect((await ask(saying("Hi"))).text).toBe("");
  });

  it("is asked to choose a tool in JSON when its model cannot call one", async () => {
    const choice = { reply: { tool: "remember", text: "Ada" } };
    const { ask } = await connect(startOpenAi(choice), { model: "toolless" });
    expect((await ask(WITH_TOOLS)).calls).toEqual([{ name: "remember", args: { text: "Ada" } }]);
  });

  const whole = (text, fields) => ({
    function: { name: "remember", arguments: JSON.stringify({ text }) },
    ...fields,
  });
  const opening = (fields) => ({
    function: { name: "remember", arguments: '{"text":' },
    ...fields,
  });
  const rest = (text, fields) => ({ function: { arguments: `"${text}"}` }, ...fields });

  it.each([
    [
      "different ids and one index",
      [whole("a", { id: "x", index: 0 }), whole("b", { id: "y", index: 0 })],
    ],
    ["different ids and no index", [whole("a", { id: "x" }), whole("b", { id: "y" })]],
    ["neither ids nor indexes", [whole("a"), whole("b", { index: null })]],
    ["one id", [whole("a", { id: "x" }), whole("b", { id: "x" })]],
    [
      "pieces under one index",
      [
        opening({ id: "x", index: 0 }),
        rest("a", { index: 0 }),
        opening({ id: "y", index: 0 }),
        rest("b", { index: 0 }),
      ],
    ],
    [
      "interleaved pieces",
      [
        opening({ id: "x", index: 0 }),
        opening({ id: "y", index: 1 }),
        rest("a", { index: 0 }),
        rest("b", { index: 1 }),
      ],
    ],
    [
      "pieces told apart by id",
      [opening({ id: "x" }), opening({ id: "y" }), rest("a", { id: "x" }), rest("b", { id: "y" })],
    ],
    [
      "arguments as an object",
      [whole("a"), { function: { name: "remember", arguments: { text: "b" } } }],
    ],
  ])("has both calls read when they come with %s", async (_, pieces) => {
    const { ask } = await connect(
      startOpenAi({ deltas: pieces.map((piece) => ({ tool_calls: [piece] })) }),
    );
    const { calls } = await ask(WITH_TOOLS);
    expect(calls.map(({ args }) => args)).toEqual([{ text: "a" }, { text: "b" }]);
    expect(calls[0].id).not.toBe(calls[1].id);
  });

  it("gets a call's extra_content back", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const deltas = [{ tool_calls: [whole("a", { id: "x", extra_content })] }];
    const { ask, sent } = await connect(startOpenAi({ deltas }), { model: "gemini-flash" });
    await ask(withResults(WITH_TOOLS, await ask(WITH_TOOLS)));
    expect(sent()[1].messages.slice(-2)).toMatchObject([
      { tool_calls: [{ id: "x", extra_content }] },
      { tool_call_id: "x" },
    ]);
  });

  it("gets a nullable field as anyOf", async () => {
    const { ask, sent } = await connect(startOpenAi({ reply: "{}" }));
    await ask(
      saying("Hi", {
        schema: { properties: { type: { type: ["string", "null"], description: "A day" } } },
      }),
    );
    expect(sent()[0].response_format.json_schema.schema.properties.type).toEqual({
      anyOf: [{ type: "string" }, { type: "null" }],
      description: "A day",
    });
  });

  it("is caught reading only a part of the prompt", async () => {
    const { ask, notices } = await connect(startOpenAi({}, { context: 4096 }, { context: 3000 }));
    await ask(LONG);
    expect(notices).toEqual([]);
    await ask(saying("Some more words. ".repeat(1100)));
    await ask(LONG);
    expect(notices).toEqual([
      expect.stringContaining("only 4096 tokens"),
      expect.stringContaining("only 3000 tokens"),
    ]);
  });

  it("is left as soon as the caller has enough", async () => {
    const { ask } = await connect(startOpenAi({ reply: "Step one. Step one.", finish: "length" }));
    expect((await ask(saying("Hi"), { isEnough: (text) => text.endsWith(".") })).text).toBe(
      "Step one.",
    );
  });

  it.each([
    ["Qwen3-4B-Instruct", 4],
    ["smollm2:135m", 0.135],
    ["qwen3-30b-a3b", 30],
    ["llama-3.2-1.5b-1m", 1.5],
    ["mixtral-8x7b", undefined],
    ["gpt-6-mini", undefined],
  ])("has the size of %s read from its name", async (name, billions) => {
    const model = openaiCompatible({ model: name, baseUrl: "http://127.0.0.1:8080/v1" });
    expect((await model.describe()).billions).toBe(billions);
  });
});

describe("Ollama", () => {
  const ollama = (model, ...replies) => connect(startOllama(model, ...replies), { ollama: true });

  it.each([
    [{ billions: 4 }, { billions: 4, contextTokens: 32_768 }],
    [{ context: 2048 }, { billions: 8, contextTokens: 2048 }],
    [{ parameters: 'stop "x"\nnum_ctx     65536' }, { billions: 8, contextTokens: 65_536 }],
  ])("gives the size of %j", async (card, size) => {
    expect(await (await ollama(card)).model.describe()).toEqual(size);
  });

  it("is given the context that a prompt needs, and reads all of it", async () => {
    const { ask, sent } = await ollama({});
    expect((await ask(saying("Hi"))).text).toBe("Noted.");
    expect((await ask(LONG)).usage.inputTokens).toBeGreaterThan(12_000);
    expect(sent().map(({ options }) => options.num_ctx)).toEqual([8192, 32_768]);
  });

  it.each([
    ["the prompt", [{ tokens: 9000, reply: "Whole" }]],
    ["the reply", [{ written: 8192, reply: "Half" }, { reply: "Whole" }]],
  ])("is given more when %s does not fit after all", async (_, replies) => {
    const { ask, sent } = await ollama({}, ...replies);
    expect((await ask(saying("Hi"))).text).toBe("Whole");
    expect(sent().map(({ options }) => options.num_ctx)).toEqual([8192, 16_384]);
  });

  it("refuses a prompt that the model has no room for, and a model that it lacks", async () => {
    await expect((await ollama({ context: 8192 })).ask(LONG)).rejects.toThrow(
      "context of 8192 tokens",
    );
    const { ask } = await connect(startOllama({}), { ollama: true, model: "absent" });
    await expect(ask(LONG)).rejects.toMatchObject({
      hint: expect.stringContaining("ollama pull absent"),
    });
  });

  it.each([
    [undefined, undefined, 0.3],
    ["temperature 0.6", undefined, undefined],
    ["temperature 0.6", 0.1, 0.1],
  ])(
    "with the parameters %j and a request for %j gets the temperature %j",
    async (parameters, temperature, expected) => {
      const { ask, sent } = await ollama({ parameters });
      await ask(saying("Hi", { temperature }));
      expect(sent()[0].options.temperature).toBe(expected);
    },
  );

  it.each([
    ["continues it", [], "Sand**", "assistant"],
    ["starts again", [], "1. **Sand**", "assistant"],
    ["thinks first", ["thinking"], "1. **Sand**", "user"],
  ])("gives a reply its start when the model %s", async (_, capabilities, reply, lastRole) => {
    const { ask, sent } = await ollama({ capabilities }, { reply });
    expect((await ask(saying("Plan", { replyStart: "1. **" }))).text).toBe("1. **Sand**");
    expect(sent()[0].messages.at(-1).role).toBe(lastRole);
  });

  it.each([
    ["prose", undefined, undefined, { think: false, options: { temperature: 0 } }],
    ["JSON", undefined, {}, { options: { temperature: 0.3 } }],
    ["prose, of one that always thinks", "Thinking", undefined, { options: { temperature: 0.3 } }],
  ])("never has a model think at temperature 0: %s", async (_, finetune, schema, body) => {
    const { ask, sent } = await ollama({ capabilities: ["thinking"], finetune }, { reply: "{}" });
    expect((await ask(saying("Hi", { temperature: 0, schema }))).text).toBe("{}");
    expect(sent()).toMatchObject([body]);
  });

  it("ends a reply at the first stop text, and sends no empty system message", async () => {
    const { ask, sent } = await ollama(
      {},
      { reply: "Sand the whole door. Then END paint.\n\nMore" },
    );
    const request = saying("Hi", { system: "", stop: ["\n\n", " END"] });
    expect((await ask(request)).text).toBe("Sand the whole door. Then");
    expect(sent()[0].messages).toMatchObject([{ role: "user" }]);
  });

  it("calls tools, or chooses one in JSON if the model cannot", async () => {
    const call = { function: { name: "remember", arguments: { text: "Ada" } } };
    const able = await ollama({}, { reply: "", calls: [call] });
    await able.ask(withResults(WITH_TOOLS, await able.ask(WITH_TOOLS)));
    expect(able.sent()[1].messages.slice(-2)).toMatchObject([
      { tool_calls: [call] },
      { role: "tool", tool_name: "remember" },
    ]);
    const unable = await ollama({ capabilities: [] }, { reply: { tool: "remember", text: "Ada" } });
    expect((await unable.ask(WITH_TOOLS)).calls).toEqual([
      { name: "remember", args: { text: "Ada" } },
    ]);
  });

  it("is reached through /v1, at a low temperature, behind a gateway that serves only that", async () => {
    const { ask, sent } = await connect(startOpenAi(), { ollama: true });
    expect((await ask(saying("Hi"))).text).toBe("Noted.");
    expect(sent()).toMatchObject([{ temperature: 0.3 }]);
  });

  it("gives nomic-embed-text its prefixes, a few texts at a time", async () => {
    const { model, sent } = await connect(startOllama({}), {
      ollama: true,
      embeddingModel: "nomic-embed-text:v1.5",
    });
    const documents = Array.from({ length: 39 }, () => ({ text: "jam", role: "document" }));
    expect(await model.embed([{ text: "tea", role: "query" }, ...documents])).toHaveLength(40);
    expect(sent()[0].input.slice(0, 2)).toEqual(["search_query: tea", "search_document: jam"]);
    expect(sent()).toHaveLength(3);
    // Vectors of bare texts are stored under this name, and must not be mixed with the new ones.
    expect(model.embeddingModel).not.toBe("openai:nomic-embed-text:v1.5");
  });
});
