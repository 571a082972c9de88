import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    include: ['{cli,docs,harness,models,properties}/**/*.test.ts'],
    // Many tests start peer processes, which is slow on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
