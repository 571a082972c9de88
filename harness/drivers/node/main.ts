// The program that a Node or Bun peer runs, and that its workers load first. It is bundled, so that
// it starts with no loader.

import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { installEnvironment } from '../../differences/environment.js';
import { nodeHost } from '../../differences/node-host.js';
import { planOf } from '../../differences/workers/reach-workers.js';
import { PeerHost } from '../../runtime/host.js';
import type { Request } from '../../runtime/protocol.js';
import { type Packet, pack, unpack } from './wire.js';

// Taken before the timers are replaced.
const nextTurn = setImmediate;
const { bun, node } = process.versions;

/**
 * Suits V8 to a process that lives for seconds beside many others. Neither flag changes a result.
 * It comes after the import: once a flag is changed, Node compiles its own modules afresh.
 */
function tuneEngine(): void {
  // At the default of 920, a peer can spend nearly half of its time compiling.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // By default the heap may grow to four times what is live.
  setFlagsFromString('--heap-growing-percent=50');
}

function servePeer(): void {
  const sendPacket = (process.send as (packet: Packet) => void).bind(process);
  // Code that finds `process.send` takes itself for a worker, and would write into the protocol.
  process.send = undefined;
  let asText = false;

  const host = new PeerHost({
    engine: bun ? 'bun' : `node${Number.parseInt(node, 10)}`,
    installEnvironment: (options) => installEnvironment(options, engine),
    importModule: (url) => import(url).finally(bun ? undefined : tuneEngine),
    pack(reply) {
      const packet = pack(reply, asText);
      return () => sendPacket(packet);
    },
    nextTurn: () => nextTurn(),
  });

  process.on('message', (packet: Packet) => {
    asText = typeof packet === 'string';
    host.answer(unpack(packet) as Request);
  });
  process.on('uncaughtException', (error) => host.reportStray(error));
  process.on('unhandledRejection', (error) => host.reportStray(error));
  process.on('disconnect', () => process.exit());
}

const engine = nodeHost(__filename);
const workerPlan = planOf(engine);
if (workerPlan) installEnvironment(workerPlan.options, engine);
else servePeer();
