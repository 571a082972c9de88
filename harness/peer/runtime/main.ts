// The program that each peer runs. It is bundled, so that it starts with no loader on any engine.
import { inspect } from 'node:util';
import { InputError } from '../../input-error.js';
import type { Reply, Request } from '../protocol.js';
import { type Packet, pack, unpack } from '../wire.js';
import { PeerHost } from './peer-host.js';
import { Pulse } from './pulse.js';

const sendPacket = (process.send as (packet: Packet) => void).bind(process);
// Code that finds `process.send` takes itself for a worker, and would write into the protocol.
process.send = undefined;

let asText = false;
const send = (reply: Reply) => sendPacket(pack(reply, asText));
const pulse = new Pulse((place) => send({ type: 'pulse', place }));
const host = new PeerHost(pulse);

function sendThrown(error: unknown): void {
  const { name, message, stack } = (error ?? {}) as Partial<Error>;
  // By name, since a subject is bundled with its own copy of the class.
  const isInputError = name === 'InputError';
  const described = typeof message === 'string' ? `${name}: ${message}` : inspect(error);
  const thrown = {
    ...pulse.place,
    message: isInputError ? String(message) : described,
    stack: String(stack ?? ''),
    isInputError,
  };
  send({ type: 'thrown', thrown, sightings: host.takeSightings() });
}

function sendValue(value: unknown): void {
  try {
    send({ type: 'done', value, sightings: host.takeSightings() });
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, ' ').slice(-200);
    throw new InputError(`${pulse.place.system}() must return data that can be cloned: ${cause}`);
  }
}

process.on('message', async (packet: Packet) => {
  asText = typeof packet === 'string';
  const { name, argument, pulseMs } = unpack(packet) as Request;
  pulse.restart(pulseMs);
  try {
    sendValue(await host.answer(name, argument));
  } catch (error) {
    sendThrown(error);
  }
});
process.on('uncaughtException', sendThrown);
process.on('unhandledRejection', sendThrown);
process.on('disconnect', () => process.exit());
