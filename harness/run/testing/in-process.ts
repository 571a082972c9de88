// A fake driver whose peers live in the test's own process. It replaces no built-in, so only
// differences in what a peer is asked to do reach a subject.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { hashEquality } from '../../../properties/hash-equality.js';
import { repairConvergence } from '../../../properties/repair-convergence.js';
import { snapshotRoundTrip } from '../../../properties/snapshot-round-trip.js';
import type { Subject } from '../../contract/subject.js';
import type { Environment } from '../../differences/environment.js';
import type { PeerDriver } from '../../drivers/peer-driver.js';
import * as explorer from '../../generate/explorer/explorer.js';
import { emptyTable } from '../../instrument/notes.js';
import { checkSubject } from '../../load/check-subject.js';
import { LabelSlots } from '../../load/label-slots.js';
import type { PlayableSubject } from '../../play/executor.js';
import { PeerHost } from '../../runtime/host.js';
import { searchSubject } from '../search-subject.js';
import type { RunSettings } from '../settings.js';

/** Thrown by a subject to stand for its peer's death. */
export const DEATH = 'the peer dies';

const NO_SHIMS = new Proxy(
  {},
  {
    get: (_, name) =>
      ['drewAgain', 'isCatchingUp', 'hasReordered'].includes(String(name))
        ? false
        : () => (String(name).startsWith('take') ? [] : undefined),
  },
) as Environment;

function inProcessDriver(subject: Subject): PeerDriver {
  return {
    start(_, listener) {
      let isAlive = true;
      const host = new PeerHost({
        engine: 'fake',
        installEnvironment: () => NO_SHIMS,
        importModule: async (url) => (url.includes('explorer') ? explorer : { default: subject }),
        pack(reply) {
          const copy = structuredClone(reply);
          const isDeath = copy.type === 'thrown' && copy.thrown.message.includes(DEATH);
          return () => isAlive && (isDeath ? listener.ended('It died.') : listener.replied(copy));
        },
        nextTurn: () => setImmediate(),
      });
      return {
        send(request) {
          const copy = structuredClone(request);
          queueMicrotask(() => host.answer(copy));
        },
        kill() {
          isAlive = false;
        },
      };
    },
  };
}

export function inProcess(definition: object): PlayableSubject {
  const folder = mkdtempSync(join(tmpdir(), 'lockcheck-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bundlePath = join(folder, 'subject.mjs');
  writeFileSync(bundlePath, '');
  writeFileSync(`${bundlePath}.notes`, JSON.stringify({ table: emptyTable(), insertions: {} }));
  const subject = checkSubject({ name: 'game', ...definition }, 'game');
  return {
    subject,
    source: join(folder, 'game.ts'),
    bundlePath,
    properties: [hashEquality, snapshotRoundTrip, repairConvergence],
    labels: new LabelSlots(subject),
    driver: inProcessDriver(subject),
    explorerFiles: async () => ({ programPath: join(folder, 'explorer.mjs'), bundlePath }),
  };
}

export function settingsOf(changes: Partial<RunSettings> = {}): RunSettings {
  return {
    seed: 1,
    runs: 20,
    explore: 0,
    from: [],
    soakEndMs: undefined,
    isWorkBounded: false,
    timeoutMs: 5000,
    properties: ['hash-equality'],
    differences: ['local-player'],
    defect: undefined,
    engine: undefined,
    exact: false,
    corpus: undefined,
    isCorpusNamed: false,
    update: false,
    workers: 1,
    shard: undefined,
    stopAtFirst: false,
    signal: undefined,
    progress: { status() {}, note() {}, found() {} },
    ...changes,
  };
}

/** Searches a subject, and gives its failures, its properties and its totals. */
export function searchInProcess(definition: object, changes: Partial<RunSettings> = {}) {
  return searchSubject(inProcess(definition), settingsOf(changes));
}
