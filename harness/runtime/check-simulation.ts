import type { Simulation } from '../contract/simulation.js';
import type { Subject } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';
import { showValue } from '../state/show-value.js';
import { FLOOD, floodError } from './network.js';
import type { SentMessage } from './tick.js';

const PROTOCOL_HOOKS = ['send', 'position', 'drain'];
const TAKE_NO_ARGUMENT = [...PROTOCOL_HOOKS, 'positions', 'stateBytes'];

function methodsOf(simulation: object): string[] {
  const names = new Set<string>();
  for (let owner = simulation; owner && owner !== Object.prototype; ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === 'function') names.add(name);
    }
    owner = Object.getPrototypeOf(owner);
  }
  // A field hides a method of the same name further up.
  return [...names].filter((name) => typeof Reflect.get(simulation, name) === 'function');
}

/** A game's class may have a `position()` or a `send(fleet)` that is none of the contract's. */
function contractMethodsOf(simulation: object): string[] {
  const methods = methodsOf(simulation).filter(
    (name) => !(TAKE_NO_ARGUMENT.includes(name) && Reflect.get(simulation, name).length > 0),
  );
  const hasProtocol = methods.includes('send') && methods.includes('receive');
  return methods.filter((name) => hasProtocol || !PROTOCOL_HOOKS.includes(name));
}

export function requireMethods(methods: ReadonlySet<string>, needed: string[]): void {
  const missing = needed.filter((method) => !methods.has(method));
  if (missing.length > 0) {
    throw new InputError(`The simulation has no ${missing.join('(), no ')}() method.`);
  }
}

/** The names of the simulation's methods, once it is known to have those that it needs. */
export function checkSimulation(
  simulation: Simulation,
  subject: Subject,
  isInSession: boolean,
): string[] {
  if (typeof simulation !== 'object' || simulation === null) {
    throw new InputError(`create() must return a simulation, not ${showValue(simulation).text}.`);
  }
  const methods = contractMethodsOf(simulation).filter(
    (name) => isInSession || name !== 'connection',
  );
  const needed = ['apply', 'step', 'state'];
  // Without `receive`, a `send` is not taken for the contract's.
  if (isInSession) needed.push(methods.includes('receive') ? 'send' : 'receive');
  if (Object.keys(subject.localCommands ?? {}).length > 0) needed.push('applyLocal');
  if (Object.keys(subject.faults ?? {}).length > 0) needed.push('injectFault');
  requireMethods(new Set(methods), needed);
  return methods;
}

export function checkPosition(position: unknown): number | undefined {
  if (position === undefined || typeof position === 'number') return position;
  throw new InputError(
    `position() must return a place in the shared log, not ${showValue(position).text}. Rename it if it is the game's own.`,
  );
}

function bytesIn(value: unknown): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value.slice(0));
  if (value instanceof Uint8Array || (Array.isArray(value) && value.every(Number.isInteger)))
    return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
}

/** Adds a copy of each message to `sent`, since the game may use its buffers again. */
export function checkMessages(messages: unknown, tick: number, sent: SentMessage[]): void {
  const isList = typeof messages === 'object' && messages !== null && Symbol.iterator in messages;
  if (!isList || ArrayBuffer.isView(messages)) {
    throw new InputError(
      `send() must return a list of messages, not ${showValue(messages).text}. Rename it if it is the game's own.`,
    );
  }
  for (const message of messages as Iterable<{ to?: number; bytes?: unknown }>) {
    const to = message?.to;
    const bytes = bytesIn(message?.bytes ?? message);
    if (!bytes || !(to === undefined || Number.isInteger(to))) {
      throw new InputError(
        `Each message of send() must be bytes (a Uint8Array), or { to, bytes } with a peer's index, not ${showValue(message).text}.`,
      );
    }
    if (sent.push({ tick, bytes, to }) > FLOOD.messages) throw floodError('send()');
  }
}

export function checkHash(hash: unknown): number | bigint | string {
  if (typeof hash === 'number' || typeof hash === 'bigint' || typeof hash === 'string') return hash;
  throw new InputError(
    `hash() must return a number, a bigint or a string, not ${showValue(hash).text}.`,
  );
}
