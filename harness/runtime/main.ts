// The program that each peer runs. It is bundled, so that it starts with no loader on any engine.
import { setImmediate } from 'node:timers/promises';
import { inspect } from 'node:util';
import { InputError } from '../plumbing/input-error.js';
import { PeerHost } from './peer-host.js';
import type { Place, Reply, Request } from './protocol.js';
import { Pulse } from './pulse.js';
import { type Packet, pack, unpack } from './wire.js';

const sendPacket = (process.send as (packet: Packet) => void).bind(process);
// Code that finds `process.send` takes itself for a worker, and would write into the protocol.
process.send = undefined;

let asText = false;
/** The request that has not been answered yet. A stray error answers it early. */
let open: Request | undefined;
const packReply = (reply: Reply) => pack(reply, asText);
const pulse = new Pulse((place) => sendPacket(packReply({ type: 'pulse', place })));
const host = new PeerHost(pulse);

function packThrown(error: unknown, place: Place, remark = ''): Packet {
  const { name, message, stack } = (error ?? {}) as Partial<Error>;
  // By name, since a subject is bundled with its own copy of the class.
  const isInputError = name === 'InputError';
  const described = typeof message === 'string' ? `${name}: ${message}` : inspect(error);
  const thrown = {
    ...place,
    message: isInputError ? String(message) : `${described}${remark}`,
    stack: String(stack ?? ''),
    isInputError,
  };
  return packReply({ type: 'thrown', thrown, sightings: host.takeSightings() });
}

function packValue(value: unknown): Packet {
  try {
    return packReply({ type: 'done', value, sightings: host.takeSightings() });
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, ' ').slice(-200);
    throw new InputError(`${pulse.place.system}() must return data that can be cloned: ${cause}`);
  }
}

function reportStrayError(error: unknown): void {
  open = undefined;
  // The call that the peer happens to be in is not the one that caused it.
  sendPacket(
    packThrown(error, { tick: pulse.place.tick, system: 'step' }, ' (nothing awaited it)'),
  );
}

process.on('message', async (packet: Packet) => {
  asText = typeof packet === 'string';
  const request = unpack(packet) as Request;
  open = request;
  pulse.restart(request.pulseMs);
  let reply: Packet;
  try {
    reply = packValue(await host.answer(request.name, request.argument));
  } catch (error) {
    reply = packThrown(error, pulse.place);
  }
  // Unhandled rejections surface now, and so count for the request that caused them.
  await setImmediate();
  if (open === request) sendPacket(reply);
});
process.on('uncaughtException', reportStrayError);
process.on('unhandledRejection', reportStrayError);
process.on('disconnect', () => process.exit());
