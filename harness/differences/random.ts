import {
  type DifferenceDefinition,
  type Hooks,
  type Moment,
  replaceMethod,
  type ShimContext,
  scramble,
} from './shim.js';

const GOLDEN_RATIO = 0x9e3779b9;
const UUID_BYTES = 16;
const CALLS_REMEMBERED_MAX = 200_000;

/** Counter-based, so that entering a call costs nothing and earlier calls cannot shift it. */
function wordSource(moment: Moment, peerStream: number, callsSeen: Set<number>): () => number {
  // A second key keeps two calls from sharing a stream when their first keys collide.
  const keys = new Int32Array(2);
  const call = () => keys[0] * 2 ** 20 + (keys[1] >>> 12);
  const startCall = () => {
    const { seed, tick, phase, draws } = moment;
    const own = draws.peer === undefined ? peerStream : scramble(~draws.peer);
    const stream = own ^ scramble(draws.stream);
    keys[0] = scramble(scramble(scramble(seed ^ stream) + tick) + phase);
    keys[1] = scramble(scramble(scramble(phase + stream) ^ tick) ^ seed);
    while (!draws.repeats && callsSeen.has(call())) keys[1] = scramble(keys[1] + 1);
    moment.drewAgain = callsSeen.has(call());
    if (callsSeen.size >= CALLS_REMEMBERED_MAX) callsSeen.clear();
    callsSeen.add(call());
  };
  return () => {
    if (moment.words === 0) startCall();
    return scramble(scramble(keys[0] + Math.imul(++moment.words, GOLDEN_RATIO)) ^ keys[1]);
  };
}

function bytesOf(target: unknown): Uint8Array {
  return ArrayBuffer.isView(target)
    ? new Uint8Array(target.buffer, target.byteOffset, target.byteLength)
    : new Uint8Array(target as ArrayBuffer);
}

/** Makes every source of randomness a function of the moment and of `differs`. */
function installRandom({ differs, moment, pinned, note, node }: ShimContext): Hooks {
  const callsSeen = new Set<number>();
  const words = wordSource(moment, differs ? 0x5bd1e995 : 0x1b873593, callsSeen);
  const nextWord = pinned === 'random' ? () => GOLDEN_RATIO : words;
  const fraction = () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53;
  const fill = <Bytes extends Uint8Array>(bytes: Bytes) => {
    for (let index = 0; index < bytes.length; index++) bytes[index] = nextWord();
    // The ends stay, so that UUIDs sort alike in every round, and a failure can be played again.
    if (bytes.length === UUID_BYTES && moment.draws.round > 0) {
      for (let at = 0; at < 4; at++) bytes[2 + at] ^= moment.draws.round >>> (8 * at);
    }
    return bytes;
  };
  const uuid = () => {
    const bytes = fill(new Uint8Array(UUID_BYTES));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  };

  type Redraw = (result: unknown, args: unknown[]) => unknown;
  const refill: Redraw = (result) => {
    fill(bytesOf(result));
    return result;
  };
  const refillRange: Redraw = (target, args) => {
    const [, offset = 0, size = Number.POSITIVE_INFINITY] = args as [unknown, number?, number?];
    const width = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
    fill(bytesOf(target).subarray(offset * width, (offset + size) * width));
    return target;
  };
  const integer: Redraw = (_, args) => {
    const [min, max] = (args[1] === undefined ? [0, args[0]] : args) as [number, number];
    return min + Math.floor(fraction() * (max - min));
  };

  // The real function runs first, to check the arguments and to allocate the result.
  const replace = (owner: object, name: string, redraw: Redraw, blocking?: unknown) => {
    const builtIn = `crypto.${name}`;
    replaceMethod(owner, name, (real, self, args) => {
      note(builtIn);
      const callback = typeof args.at(-1) === 'function' ? (args.pop() as () => void) : undefined;
      const result = redraw(Reflect.apply((blocking ?? real) as typeof real, self, args), args);
      return callback ? node?.process.nextTick(callback, null, result) : result;
    });
  };
  Math.random = function random() {
    note('Math.random');
    return fraction();
  };
  // `getRandomValues` of `node:crypto` forwards to this object.
  replace(globalThis.crypto, 'getRandomValues', refill);
  replace(globalThis.crypto, 'randomUUID', uuid);

  if (node) {
    const { crypto } = node;
    replace(crypto, 'randomFill', refillRange, crypto.randomFillSync);
    replace(crypto, 'randomFillSync', refillRange);
    replace(crypto, 'randomBytes', refill);
    replace(crypto, 'pseudoRandomBytes', refill);
    replace(crypto, 'randomInt', integer);
    replace(crypto, 'randomUUID', uuid);
  }
  return { startImport: () => callsSeen.clear() };
}

export const random: DifferenceDefinition = {
  remedy: 'Draw from a generator that is seeded with peer.seed and saved with the state.',
  nativeRemedy:
    "Draw from a generator of your own, seeded with the match's seed and saved with the state.",
  remedyFor: ({ builtIn, source }) =>
    builtIn.endsWith('UUID') || /uuid|nanoid/i.test(source)
      ? 'Number what you create from a counter that is saved with the state.'
      : undefined,
  install: installRandom,
};
