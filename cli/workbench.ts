import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { browserNameOf } from '../harness/drivers/browser/browser.js';
import { BrowserDriver } from '../harness/drivers/browser/browser-driver.js';
import { nodeDriver } from '../harness/drivers/node/node-driver.js';
import type { PeerDriver } from '../harness/drivers/peer-driver.js';
import { tryImport } from '../harness/drivers/peer-pool.js';
import { bundlePeerRuntime } from '../harness/load/bundle-peer-runtime.js';
import { bundleCountingDependencies } from '../harness/load/instrument-bundle.js';
import { type Installation, loadSubject } from '../harness/load/load-subject.js';
import type { PlayableSubject } from '../harness/play/executor.js';
import { hashEquality } from '../properties/hash-equality.js';
import { repairConvergence } from '../properties/repair-convergence.js';
import { snapshotRoundTrip } from '../properties/snapshot-round-trip.js';

/** Loads a subject, given its built-in name or its module's path. */
export type Load = (reference: string) => Promise<PlayableSubject>;

// This file is .ts in a checkout and .js in the package, and so are the others.
const ownFile = (path: string) =>
  join(
    fileURLToPath(import.meta.url),
    '..',
    '..',
    `${path}${extname(fileURLToPath(import.meta.url))}`,
  );

export const BUILT_IN_SUBJECTS = new Map([
  ['battle', ownFile('models/battle/subject')],
  ['terrain', ownFile('models/terrain/subject')],
]);

/** Wires harness, models and properties together, around a folder that lasts until `close`. */
export async function openWorkbench(): Promise<{ load: Load; close(): void }> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lockcheck-')));
  const browsers = new BrowserDriver(ownFile('harness/drivers/browser/main'), folder);
  const close = () => {
    process.off('exit', close);
    browsers.close();
    // A browser that was killed a moment ago may still be writing to its profile.
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', close);
  try {
    const installation: Installation = {
      builtIns: BUILT_IN_SUBJECTS,
      aliases: {
        'lockcheck/battle': ownFile('models/battle/index'),
        'lockcheck/ecs': ownFile('models/ecs/index'),
        'lockcheck/native': ownFile('harness/drivers/native/index'),
        'lockcheck/terrain': ownFile('models/terrain/index'),
      },
      properties: [hashEquality, snapshotRoundTrip, repairConvergence],
      folder,
    };
    const processes = nodeDriver(
      await bundlePeerRuntime(ownFile('harness/drivers/node/main'), folder),
    );
    const driver: PeerDriver = {
      start: (launch, listener) =>
        (launch.engine && browserNameOf(launch.engine.path) ? browsers : processes).start(
          launch,
          listener,
        ),
    };
    const load: Load = async (reference) => {
      const first = (bundlePath: string) => tryImport(driver, bundlePath, reference);
      const loaded = await loadSubject(reference, installation, first);
      const bundleExplorer = async () => ({
        programPath: await bundlePeerRuntime(
          ownFile('harness/generate/guided/explorer'),
          dirname(loaded.bundlePath),
        ),
        bundlePath: await bundleCountingDependencies(loaded.bundlePath),
      });
      let explorer: ReturnType<typeof bundleExplorer> | undefined;
      return { ...loaded, driver, explorerFiles: () => (explorer ??= bundleExplorer()) };
    };
    return { load, close };
  } catch (error) {
    close();
    throw error;
  }
}

export async function withWorkbench<Result>(
  work: (load: Load) => Promise<Result>,
): Promise<Result> {
  const { load, close } = await openWorkbench();
  try {
    return await work(load);
  } finally {
    close();
  }
}
