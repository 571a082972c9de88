import {
  type DifferenceDefinition,
  navigatorOf,
  replaceMethod,
  type ShimContext,
  setGetter,
} from './shim.js';

const CORES_MAX = 1024;

function installThreads({ settings, note, node }: ShimContext): undefined {
  const count = (builtIn: string) => {
    note(builtIn);
    return settings.cores;
  };
  setGetter(navigatorOf(node), 'hardwareConcurrency', () => count('navigator.hardwareConcurrency'));
  if (!node) return;
  replaceMethod(node.os, 'availableParallelism', () => count('os.availableParallelism'));
  replaceMethod(node.os, 'cpus', () =>
    Array.from({ length: count('os.cpus') }, () => ({
      model: 'Virtual CPU',
      speed: 3000,
      times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 },
    })),
  );
}

export const threads: DifferenceDefinition = {
  remedy:
    'Split the work into a fixed number of parts, whatever the cores, and join them in a fixed order.',
  settings: {
    cores: {
      first: 4,
      choices: [3, 8, 1, 12, 2, 6],
      schema: (z) => z.int().min(1).max(CORES_MAX),
    },
  },
  install: installThreads,
};
