import { pathToFileURL } from 'node:url';
import { placeOfThrow } from '../load/source-maps.js';
import { InputError } from '../plumbing/input-error.js';
import { PeerConnection, PeerError, patient } from './peer-connection.js';
import { type Launch, type PeerDriver, plainLaunch } from './peer-driver.js';

/**
 * How much of earlier trials a peer may carry into the next: everything, only what is outside
 * the subject's modules, or nothing.
 */
export const ISOLATIONS = ['warm', 'instance', 'process'] as const;
export type Isolation = (typeof ISOLATIONS)[number];

/** A module instance is never freed, so a peer takes only so many. */
const INSTANCES_MAX = 40;
/** Diagnosis goes back and forth between a few environments. */
const PEERS_MAX = 5;

/** What each peer was started for. A peer can pass from one pool to another. */
const keys = new WeakMap<PeerConnection, string>();

/** Peers that have imported a subject, kept by their launch and bundle so that they can be used again. */
export class PeerPool {
  /** The one that was used last comes last. */
  private readonly peers = new Map<string, { peer: PeerConnection; instances: number }>();

  /** @param unused Peers that have only imported their bundle. The pool takes those that it uses. */
  constructor(
    private readonly driver: PeerDriver,
    private readonly unused: PeerConnection[] = [],
  ) {}

  async take(launch: Launch, bundlePath: string, isolation: Isolation, timeoutMs: number) {
    const key = JSON.stringify([launch, bundlePath]);
    let kept = this.peers.get(key);
    let isImported = false;
    this.peers.delete(key);
    if (isolation === 'process' || !kept?.peer.isSound || kept.instances >= INSTANCES_MAX) {
      kept?.peer.kill();
      const at = this.unused.findIndex((one) => one.isSound && keys.get(one) === key);
      isImported = at >= 0;
      kept = isImported
        ? { peer: this.unused.splice(at, 1)[0], instances: 1 }
        : { peer: new PeerConnection(this.driver, launch), instances: 0 };
    }
    this.peers.set(key, kept);
    keys.set(kept.peer, key);
    this.keepOnly(PEERS_MAX);

    const { peer, instances } = kept;
    if (isImported) return peer;
    peer.error = undefined;
    if (instances === 0) await peer.request('boot', launch.environment, patient(timeoutMs));
    if (instances === 0 || isolation === 'instance') {
      const query = kept.instances++ === 0 ? '' : `?instance=${instances}`;
      await peer.request('load', pathToFileURL(bundlePath).href + query, patient(timeoutMs));
    }
    return peer;
  }

  close(): void {
    this.keepOnly(0);
  }

  private keepOnly(count: number): void {
    for (const [key, { peer }] of this.peers) {
      if (this.peers.size <= count) return;
      peer.kill();
      this.peers.delete(key);
    }
  }
}

/** Imports a bundle in a peer, and refuses it if that throws, exits or hangs. Gives the peer. */
export async function tryImport(driver: PeerDriver, bundlePath: string, reference: string) {
  const pool = new PeerPool(driver);
  try {
    return await pool.take(plainLaunch(), bundlePath, 'process', 0);
  } catch (error) {
    pool.close();
    if (!(error instanceof PeerError)) throw error;
    const place = placeOfThrow(error.details.trace ?? '', bundlePath);
    const where = place ? `${place.file}:${place.line}:${place.column}: ` : '';
    throw new InputError(`Cannot load the subject ${reference}: ${where}${error.message}`);
  }
}
