import { defineConfig } from "vitest/config";
import { noSkips } from "./test/support/no-skips.ts";

const shared = {
  setupFiles: ["test/support/environment.ts"],
  expect: { poll: { timeout: 20_000 } },
};

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    reporters: ["default", ...(process.env.TEST_NO_SKIPS ? [noSkips] : [])],
    // A worker spends much of its time waiting for child processes.
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...shared,
          name: "offline",
          include: ["test/**/*.test.ts"],
          exclude: ["test/external/**"],
          testTimeout: 60_000,
        },
      },
      {
        // These need downloads, other programs or recorded data, which .ci/run provides.
        test: {
          ...shared,
          name: "external",
          include: ["test/external/*.test.ts"],
          testTimeout: 900_000,
        },
      },
    ],
  },
});
