import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { browserNameOf } from '../harness/drivers/browser/browser.js';
import { BrowserDriver } from '../harness/drivers/browser/browser-driver.js';
import { nodeDriver } from '../harness/drivers/node/node-driver.js';
import type { PeerConnection } from '../harness/drivers/peer-connection.js';
import type { PeerDriver } from '../harness/drivers/peer-driver.js';
import { tryImport } from '../harness/drivers/peer-pool.js';
import { bundleCountingDependencies } from '../harness/instrument/instrument-bundle.js';
import { bundlePeerRuntime } from '../harness/load/bundle-peer-runtime.js';
import { type Installation, loadSubject } from '../harness/load/load-subject.js';
import type { PlayableSubject } from '../harness/play/executor.js';
import { makeTempFolder } from '../harness/plumbing/files.js';
import { ownFile } from '../harness/plumbing/own-files.js';
import { loadAgainst } from '../harness/versions/load-against.js';
import { hashEquality } from '../properties/hash-equality.js';
import { repairConvergence } from '../properties/repair-convergence.js';
import { snapshotRoundTrip } from '../properties/snapshot-round-trip.js';
import { versionProperties } from '../properties/versions.js';

/** Loads a subject, given its built-in name or its module's path, and perhaps an earlier version of it. */
export type Load = (reference: string, against?: string) => Promise<PlayableSubject>;

export const BUILT_IN_SUBJECTS = new Map([
  ['battle', ownFile('models/battle/subject')],
  ['terrain', ownFile('models/terrain/subject')],
]);

interface WorkbenchOptions extends Pick<Installation, 'onSources'> {
  /** Where its folder is made. */
  parentFolder?: string;
  /** Processes to start at once, for a run that will be waited for. */
  sparePeers?: number;
}

/** Wires harness, models and properties together, around a folder that lasts until `close`. */
export async function openWorkbench({
  parentFolder,
  sparePeers = 0,
  onSources,
}: WorkbenchOptions = {}): Promise<{ load: Load; close(): void }> {
  const folder = makeTempFolder('lockcheck-', parentFolder);
  const browsers = new BrowserDriver(ownFile('harness/drivers/browser/main'), folder);
  const triedPeers: PeerConnection[] = [];
  const close = () => {
    process.off('exit', close);
    for (const peer of triedPeers) peer.kill();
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
      onSources,
    };
    const processes = nodeDriver(
      await bundlePeerRuntime(ownFile('harness/drivers/node/main'), folder, 'cjs'),
      sparePeers,
    );
    const driver: PeerDriver = {
      start: (launch, listener) =>
        (launch.engine && browserNameOf(launch.engine.path) ? browsers : processes).start(
          launch,
          listener,
        ),
    };
    const load: Load = async (reference, against) => {
      if (against !== undefined) {
        const path = BUILT_IN_SUBJECTS.get(reference) ?? reference;
        return loadAgainst(await load(reference), against, {
          path,
          load,
          properties: versionProperties,
        });
      }
      const unusedPeers: PeerConnection[] = [];
      const first = async (bundlePath: string) => {
        unusedPeers.push(await tryImport(driver, bundlePath, reference));
        triedPeers.push(...unusedPeers);
      };
      const loaded = await loadSubject(reference, installation, first);
      const bundleExplorer = async () => ({
        programPath: await bundlePeerRuntime(
          ownFile('harness/generate/explorer/explorer'),
          dirname(loaded.bundlePath),
        ),
        bundlePath: await bundleCountingDependencies(loaded.bundlePath),
      });
      let explorer: ReturnType<typeof bundleExplorer> | undefined;
      return {
        ...loaded,
        driver,
        unusedPeers,
        explorerFiles: () => (explorer ??= bundleExplorer()),
      };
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
