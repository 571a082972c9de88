import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { busyAuthority } from '../testing/busy-authority.js';
import { changedBytes, truncations, verdictOf, verdictsOf } from '../testing/damage.js';
import { LIMITS } from '../testing/pair.js';
import { readJoinStream } from './read-join-stream.js';
import { offerJoin, writeJoinStream } from './write-join-stream.js';

const authority = busyAuthority();
const offer = offerJoin(authority.replayer, 11, { pageTiles: 2, heldFileHash: 0n, heldMasks: [] });
const { head } = offer;
const stream = writeJoinStream(offer);

/** A stream with good checksums, from a writer that got the head wrong. */
const withHead = (changes) => writeJoinStream({ ...offer, head: { ...head, ...changes } });
const cachedStream = withHead({ cacheUse: 'whole' });
const verdict = (bytes, joiner) =>
  verdictOf(() => readJoinStream(bytes, { pageTiles: 2, ...joiner }));

describe('a join stream', () => {
  it('of version 1 opens, and is written again byte for byte', () => {
    const stored = readFileSync(new URL('../fixtures/version-1.join', import.meta.url));
    const { head, world, save } = readJoinStream(stored, { pageTiles: 0 });
    expect(head).toMatchObject({ seq: 11, nextFeatureId: 3, pageTiles: 2, limits: LIMITS });
    expect(head.strokes.map(({ steps }) => steps)).toEqual([1, 2, 1]);
    expect(world.codeAt(10, 3)).toBe(7);
    const masks = [...world.data.masks.values()];
    expect(writeJoinStream({ head, masks, save, grid: world.grid })).toEqual(
      new Uint8Array(stored),
    );
  });

  it("gives the writer's world and masks, with no page loaded yet", () => {
    const { world } = readJoinStream(stream, { pageTiles: 2 });
    expect(world.ground.data.codes).toEqual(authority.world.ground.data.codes);
    expect(world.stack.data).toEqual(authority.world.stack.data);
    expect(world.data.masks).toEqual(authority.world.data.masks);
    expect(world.pages.isLoaded(0)).toBe(false);
  });

  it('is refused by a paged joiner with another page edge, and not by an unpaged one', () => {
    expect(verdict(stream, { pageTiles: 1 })).toBe('page-tiles-mismatch');
    expect(verdict(stream, { pageTiles: 0 })).toBe('accepted');
  });

  it('can rest on a save that the joiner holds, which is checked all the same', () => {
    const { save } = offer;
    expect(verdict(cachedStream, { save })).toBe('accepted');
    expect(verdict(cachedStream)).toBe('cache-miss');
    const rotten = { ...save, bytes: save.bytes.with(200, ~save.bytes[200]) };
    expect(verdict(cachedStream, { save: rotten })).toBe('file-hash-mismatch');
  });

  it("is refused if its masks pass the joiner's cap", () => {
    expect(verdict(stream, { maskBytesMax: 6 })).toBe('accepted');
    expect(verdict(stream, { maskBytesMax: 5 })).toBe('masks-too-large');
  });

  const huge = 2n ** 63n;
  it.each([
    ['another state hash', { stateHash: 1n }, 'state-hash-mismatch'],
    ['another sync hash', { syncHash: 1n }, 'sync-hash-mismatch'],
    ['another file hash', { fileHash: 1n }, 'file-hash-mismatch'],
    ['a larger file than is there', { fileSize: huge }, 'out-of-range'],
    ['codes that start beyond the file', { codeAreaOffset: huge }, 'out-of-range'],
    [
      'more codes than are there',
      { codeAreaSize: head.codeAreaSize + huge, fileSize: head.fileSize + huge },
      'truncated',
    ],
    ['strokes out of order', { strokes: head.strokes.toReversed() }, 'malformed'],
    ['a stroke twice', { strokes: [head.strokes[0], head.strokes[0]] }, 'malformed'],
    [
      'a stroke outside the world',
      { strokes: [{ ...head.strokes[0], tiles: [6] }] },
      'out-of-range',
    ],
    ['masks out of order', { masks: head.masks.toReversed() }, 'malformed'],
    ['a mask that is not sent', { masks: [1n, ...head.masks] }, 'mask-hash-mismatch'],
    ['fewer masks than are sent', { masks: head.masks.slice(0, 2) }, 'malformed'],
  ])('is refused if its head claims %s', (_, changes, reason) => {
    expect(verdict(withHead(changes))).toBe(reason);
  });
});

describe.each([
  ['a full stream', stream],
  ['a stream that rests on a held save', cachedStream],
])('%s', (_, intact) => {
  function verdictsLeavingJoinerAlone(variants) {
    const joiner = { pageTiles: 2, save: offer.save, masks: new Map([[5n, Uint8Array.of(1)]]) };
    const before = structuredClone(joiner);
    const verdicts = verdictsOf(variants, (bytes) => readJoinStream(bytes, joiner));
    expect(joiner).toEqual(before);
    return verdicts;
  }

  it('is refused if it is cut short at any byte, or goes on', () => {
    expect(verdictsLeavingJoinerAlone(truncations(intact))).toEqual(['truncated']);
    expect(verdictsLeavingJoinerAlone([Uint8Array.of(...intact, 0)])).toEqual(['trailing-bytes']);
  });

  it('is refused if any byte is changed', () => {
    expect(verdictsLeavingJoinerAlone(changedBytes(intact))).toEqual([
      'frame-checksum-mismatch',
      'malformed',
      'truncated',
      'unsupported-version',
      'wrong-magic',
    ]);
  });
});
