import type { Engine } from '../contract/scenario.js';
import type { BootOptions, Reply, Request } from '../runtime/protocol.js';

/** All that is fixed for the life of a peer. */
export interface Launch {
  peer: number;
  /** Default: the one that runs the harness. */
  engine: Engine | undefined;
  environment: BootOptions;
  /** Pass on what the subject prints. */
  showOutput: boolean;
}

/** A first peer: no differences, and silent. */
export function plainLaunch(engine?: Engine): Launch {
  const environment = { differences: [], settings: {}, traceCallSites: false };
  return { peer: 0, engine, environment, showOutput: false };
}

export interface PeerListener {
  replied(reply: Reply): void;
  /** @param cause A sentence, such as "The peer's process ended with SIGSEGV." Or an error to throw. */
  ended(cause: string | Error): void;
}

export interface PeerChannel {
  send(request: Request): void;
  /** The process that does the peer's work, itself or through its descendants. */
  pid?(): number | undefined;
  /** Ends the peer and all that it started. It may be called twice. */
  kill(): void;
}

/** Starts a peer and carries calls to it. Nothing above it knows of processes, pipes or browsers. */
export interface PeerDriver {
  start(launch: Launch, listener: PeerListener): PeerChannel;
}
