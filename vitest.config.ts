import { defineConfig } from 'vitest/config';

const NEEDS_TOOLS = '**/*.tools.test.ts';
const SOURCES = '{cli,docs,harness,models,properties,scripts}';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    // Many tests start peer processes, which is slow on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The default leaves a core free, which on two cores is half of them.
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: { name: 'node', include: [`${SOURCES}/**/*.test.ts`], exclude: [NEEDS_TOOLS] },
      },
      // These need a compiler, another engine or a browser, which .ci/run installs.
      { extends: true, test: { name: 'tools', include: [`${SOURCES}/${NEEDS_TOOLS}`] } },
    ],
  },
});
