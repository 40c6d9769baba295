/** A reporter that fails the run if a test was skipped. */
export const noSkips = {
  onTestRunEnd(files) {
    for (const test of files.flatMap((file) => [...file.children.allTests("skipped")])) {
      console.error(`Skipped: ${test.module.relativeModuleId} > ${test.fullName}`);
      process.exitCode = 1;
    }
  },
};
