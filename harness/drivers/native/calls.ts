// The calls of the native protocol.
import type { Command } from '../../contract/simulation.js';

export type Message = Record<string, unknown>;
export type Request = Message & { call: string };

interface Call {
  /** The keys of the request, from the method's arguments. */
  keys?(...args: never[]): Message;
  /** What the result must be, and how to tell. */
  result?: readonly [string, (value: unknown) => boolean];
  decode?(result: never): unknown;
}

export const isText = (value: unknown) => typeof value === 'string';
export const isPresent = (value: unknown) => value !== undefined && value !== null;
const isHash = (value: unknown) =>
  isText(value) || typeof value === 'bigint' || Number.isFinite(value);
const isHex = (value: unknown) =>
  isText(value) && value.length % 2 === 0 && !/[^\da-f]/i.test(value);

/** A message as a program sends it. */
type Sent = string | { to: number; bytes: string };
const isSent = (value: unknown) =>
  isHex(value) || (Number.isInteger(Object(value).to) && isHex(Object(value).bytes));
const decodeSent = (sent: Sent) =>
  isText(sent) ? Buffer.from(sent, 'hex') : { to: sent.to, bytes: Buffer.from(sent.bytes, 'hex') };

const TEXT = ['a string', isText] as const;
const COMMAND: Call = { keys: ({ type, args }: Command) => ({ type, args }) };
export const REQUIRED = ['apply', 'step', 'state'];

export const CALLS: Record<string, Call> = {
  apply: COMMAND,
  step: { keys: (marks = false) => ({ marks }) },
  state: { result: ['its state', isPresent] },
  hash: { result: ['a number or a string', isHash] },
  snapshot: { result: TEXT },
  restore: { keys: (snapshot) => ({ snapshot }) },
  frame: { keys: (seconds) => ({ seconds }) },
  applyLocal: COMMAND,
  injectFault: COMMAND,
  repairRequest: { result: TEXT },
  repairResponse: { keys: (request) => ({ request }), result: TEXT },
  applyRepair: { keys: (response) => ({ response }) },
  send: {
    result: [
      'a list of hexadecimal strings, each alone or in {"to":1,"bytes":…},',
      (all) => Array.isArray(all) && all.every(isSent),
    ],
    decode: (messages: Sent[]) => messages.map(decodeSent),
  },
  receive: {
    keys: (bytes: Uint8Array, from) => ({ message: Buffer.from(bytes).toString('hex'), from }),
  },
  connection: { keys: (other, isUp) => ({ other, isUp }) },
  position: {
    result: ['a number or null', (at) => !isPresent(at) || Number.isFinite(at)],
    decode: (at) => at ?? undefined,
  },
  drain: {},
  digest: {
    keys: (exact) => ({ exact }),
    result: ['a whole number below 2^53', Number.isSafeInteger],
  },
};

/** With those that are no plain call: two that the simulation makes itself, and a way of sending. */
export const OPTIONAL_METHODS = [...Object.keys(CALLS), 'dispose', 'query', 'batch'].filter(
  (name) => !REQUIRED.includes(name),
);
