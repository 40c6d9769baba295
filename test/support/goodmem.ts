// A stand-in for a GoodMem server on loopback. Its lists come two to a page.
import { randomUUID } from "node:crypto";
import { sendJson, serve } from "./server.ts";

export const GOODMEM_KEY = "gm_test_key_for_the_stand_in";
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const PAGE = 2;

const owner = randomUUID();
const audit = {
  createdAt: 1_798_185_600_000,
  updatedAt: 1_798_185_600_000,
  createdById: owner,
  updatedById: owner,
};

const EMBEDDER = {
  embedderId: randomUUID(),
  displayName: "Test",
  providerType: "OPENAI",
  endpointUrl: "http://127.0.0.1",
  modelIdentifier: "test",
  dimensionality: 8,
  distributionType: "DENSE",
  supportedModalities: ["TEXT"],
  labels: {},
  ownerId: owner,
  ...audit,
};

function spaceNamed(name, embedders = []) {
  const spaceId = randomUUID();
  const spaceEmbedders = embedders.map((each) => ({
    defaultRetrievalWeight: 1,
    ...each,
    spaceId,
    ...audit,
  }));
  return { spaceId, name, labels: {}, spaceEmbedders, ownerId: owner, ...audit };
}

function pageOf(key, items, query) {
  const from = Number(query.get("nextToken") ?? query.get("next_token") ?? 0);
  const more = from + PAGE < items.length;
  return { [key]: items.slice(from, from + PAGE), ...(more && { nextToken: String(from + PAGE) }) };
}

export async function startGoodMem() {
  const state = {
    spaces: ["task-helper-old", "task-helper 2", "task-helpers"].map((name) => spaceNamed(name)),
    memories: new Map(),
    texts: new Map(),
    /** What a test may change. */
    isDown: false,
    indexesAtOnce: true,
    searchFault: undefined,
    ignoresFilter: false,
  };

  function retrieve({ message, spaceKeys: [{ spaceId, filter }], requestedSize = 10 }) {
    if (state.searchFault)
      return [{ status: { code: state.searchFault, message: "The embedder failed." } }];
    const [, key, value] =
      /^CAST\(val\('\$\.(\w+)'\) AS TEXT\) = '([^']*)'$/.exec(filter ?? "") ?? [];
    const nearness = ({ memoryId }) =>
      message
        .toLowerCase()
        .split(/\W+/)
        .filter((word) => word && state.texts.get(memoryId).toLowerCase().includes(word)).length;
    const hits = [...state.memories.values()]
      .filter((memory) => memory.spaceId === spaceId && memory.processingStatus === "COMPLETED")
      .filter(({ metadata }) => state.ignoresFilter || !filter || (key && metadata[key] === value))
      .toSorted((a, b) => nearness(b) - nearness(a))
      .slice(0, requestedSize);
    const resultSetId = randomUUID();
    const boundary = (kind) => ({
      resultSetBoundary: { resultSetId, kind, stageName: "retrieve" },
    });
    const lines = hits.flatMap((memory, memoryIndex) => {
      const { memoryId } = memory;
      const chunkText = `${state.texts.get(memoryId)}\n`;
      const chunk = {
        chunkId: randomUUID(),
        memoryId,
        chunkSequenceNumber: 0,
        chunkText,
        vectorStatus: "COMPLETED",
        ...audit,
      };
      const hit = {
        retrievedItem: {
          chunk: { resultSetId, chunk, memoryIndex, relevanceScore: -nearness(memory) / 10 },
        },
      };
      return [{ memoryDefinition: memory }, hit, hit];
    });
    return [
      { status: { code: "FEATURE_DISABLED", message: "No reranker." } },
      boundary("BEGIN"),
      ...(state.partialFault
        ? [{ status: { code: state.partialFault, message: "Skipped." } }]
        : []),
      ...lines,
      boundary("END"),
    ];
  }

  function create({ memoryId = randomUUID(), spaceId, contentType, originalContent, metadata }) {
    if (!UUID.test(memoryId))
      return [400, { errors: [{ field: "memoryId", message: "Not a UUID" }] }];
    if (!state.spaces.some((space) => space.spaceId === spaceId))
      return [404, { error: "Space not found" }];
    if (state.memories.has(memoryId)) return [409, { error: "Memory already exists" }];
    const processingStatus = state.indexesAtOnce ? "COMPLETED" : "PENDING";
    const memory = {
      memoryId,
      spaceId,
      contentType,
      metadata,
      processingStatus,
      pageImageStatus: "COMPLETED",
      pageImageCount: 0,
      ...audit,
    };
    state.memories.set(memoryId, memory);
    state.texts.set(memoryId, originalContent);
    return [201, memory];
  }

  function answer(method, { pathname, searchParams }, body) {
    const [, id] = /([\da-f-]{36})/.exec(pathname) ?? [];
    switch (`${method} ${pathname.replace(id, "ID")}`) {
      case "GET /v1/embedders":
        return [200, { embedders: [EMBEDDER] }];
      case "GET /v1/spaces":
        return [200, pageOf("spaces", state.spaces, searchParams)];
      case "POST /v1/spaces":
        if (state.spaces.some(({ name }) => name === body.name))
          return [409, { error: "Space already exists" }];
        return [
          201,
          state.spaces[state.spaces.push(spaceNamed(body.name, body.spaceEmbedders)) - 1],
        ];
      case "GET /v1/spaces/ID/memories":
        return [
          200,
          pageOf(
            "memories",
            [...state.memories.values()].filter(({ spaceId }) => spaceId === id),
            searchParams,
          ),
        ];
      case "POST /v1/memories":
        return create(body);
      case "DELETE /v1/memories/ID":
        state.texts.delete(id);
        return state.memories.delete(id) ? [204] : [404, { error: "Memory not found" }];
      default:
        return [404, { error: "No such route" }];
    }
  }

  const server = await serve(({ method, url, headers, body }, response) => {
    if (state.isDown) return response.destroy();
    if (headers["x-api-key"] !== GOODMEM_KEY)
      return sendJson(response, { error: "Invalid API key" }, 401);
    if (url.startsWith("/v1/memories:retrieve")) {
      const lines = retrieve(body).map((line) => `${JSON.stringify(line)}\n`);
      return response
        .writeHead(200, { "content-type": "application/x-ndjson" })
        .end(lines.join(""));
    }
    const [status, reply] = answer(method, new URL(url, "http://127.0.0.1"), body);
    return sendJson(response, reply, status);
  });
  return Object.assign(state, server);
}
