export { createMemoryPlugin, createMemoryTools } from "./integrations/adk/extensions.ts";
export { createMemoryService } from "./integrations/adk/service.ts";

export type { MemoryService, MemoryServiceOptions } from "./integrations/adk/service.ts";
