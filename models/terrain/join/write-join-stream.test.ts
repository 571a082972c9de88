import { describe, expect, it } from 'vitest';
import { decode, encode } from '../bytes/codec.js';
import { busyAuthority } from '../testing/busy-authority.js';
import { verdictOf } from '../testing/damage.js';
import { MASK, patch, step } from '../testing/edits.js';
import { LIMITS, newAuthority, newReplica, write } from '../testing/pair.js';
import { maskHash } from '../world/brush-mask.js';
import { TILE_BYTES } from '../world/grid.js';
import { FrameReader } from './frames.js';
import { DEFAULT_HEAD, joinHead } from './join-head.js';
import { offerJoin, writeJoinStream } from './write-join-stream.js';

const REQUEST = { pageTiles: 2, heldFileHash: 0n, heldMasks: [] };

const offer = (authority, request, maskBytesMax) =>
  offerJoin(authority.replayer, authority.data.seq, { ...REQUEST, ...request }, maskBytesMax);

describe('the head', () => {
  const authority = busyAuthority();
  const { head, save } = offer(authority);

  it('gives the last record in the save, and the hashes and digest there', () => {
    expect(head).toMatchObject({
      seq: 11,
      syncHash: authority.world.syncHash(),
      stateHash: authority.world.stateHash(),
      sculptDigest: authority.replayer.data.digest,
    });
  });

  it('counts burnt ids as used', () => {
    expect([authority.world.stack.highestId(), head.nextFeatureId]).toEqual([1, 3]);
  });

  it("gives the save's length, the hash in its trailer, and where its codes lie", () => {
    const bytes = Buffer.from(save.bytes);
    expect(head).toMatchObject({
      fileSize: BigInt(bytes.length),
      fileHash: bytes.readBigUInt64LE(bytes.length - 8),
      codeAreaOffset: BigInt(bytes.indexOf(authority.world.ground.tileBytes(0))),
      codeAreaSize: BigInt(6 * TILE_BYTES),
    });
  });

  it("gives the joiner's page edge, up to 255, and never truncates it", () => {
    expect(offer(authority, { pageTiles: 255 }).head.pageTiles).toBe(255);
    expect(verdictOf(() => offer(authority, { pageTiles: 256 }))).toBe('out-of-range');
  });

  it('lists every open stroke, by author and then by stroke', () => {
    const strokes = head.strokes.map(({ author, stroke }) => `${author}.${stroke}`);
    expect(strokes).toEqual(['1.4', '1.5', '2.1']);
  });

  it('lists no stroke when all have ended', () => {
    const quiet = newAuthority();
    write(quiet, step(), { kind: 'strokeEnd', author: 0, stroke: 0 });
    expect(offer(quiet).head.strokes).toEqual([]);
  });

  it('lists masks in the order of their hashes, as unsigned numbers', () => {
    const masked = newAuthority();
    write(masked, ...Array.from({ length: 40 }, (_, weight) => Uint8Array.of(weight)));
    const { masks } = offer(masked).head;
    expect(masks).toHaveLength(40);
    expect(masks).toEqual([...BigUint64Array.from(masks).sort()]);
    expect(masks).not.toEqual(masks.toSorted());
  });

  it('lists just the masks that the joiner lacks', () => {
    const { masks } = offer(authority, { heldMasks: [maskHash(MASK), 5n] });
    expect(masks.flatMap((mask) => [...mask]).sort()).toEqual([200, 9]);
  });

  it('is not written if those masks pass the cap', () => {
    expect(offer(authority, {}, 6).masks).toHaveLength(3);
    expect(verdictOf(() => offer(authority, {}, 5))).toBe('masks-too-large');
  });

  it("has the authority's limits", () => {
    expect(head.limits).toEqual(LIMITS);
  });

  it('is the same from another writer, whatever order it keeps strokes and masks in', () => {
    const replica = newReplica();
    for (const record of busyAuthority().takeRecords()) replica.enqueue(record);
    replica.pump();
    for (const map of [replica.world.data.strokes, replica.world.data.masks]) {
      for (const [key, value] of [...map].reverse()) map.delete(key) && map.set(key, value);
    }
    const theirs = offerJoin(replica.replayer, replica.appliedSeq, REQUEST);
    expect(writeJoinStream(theirs)).toEqual(writeJoinStream(offer(authority)));
  });

  it('is all zeros by default, and uses no cache', () => {
    const { limits: _, strokes, masks, cacheUse, ...numbers } = DEFAULT_HEAD;
    expect(Object.values(numbers).map(Number)).toEqual(Array(10).fill(0));
    expect([strokes, masks, cacheUse]).toEqual([[], [], 'none']);
  });

  it.each([
    'syncHash',
    'sculptDigest',
    'stateHash',
    'fileSize',
    'fileHash',
    'codeAreaOffset',
    'codeAreaSize',
  ])('holds %s as 64 unsigned bits', (field) => {
    const written = (value) => encode(joinHead, { ...DEFAULT_HEAD, [field]: value });
    expect(decode(joinHead, written(2n ** 64n - 1n))[field]).toBe(2n ** 64n - 1n);
    expect(verdictOf(() => written(2n ** 64n))).toBe('out-of-range');
    expect(verdictOf(() => written(-1n))).toBe('out-of-range');
  });
});

describe('the stream', () => {
  it('is the head, its masks, all of the save but the codes, and then each page', () => {
    const offered = offer(busyAuthority());
    const { head, save } = offered;
    const frames = new FrameReader(writeJoinStream(offered));
    expect(decode(joinHead, frames.next('head'))).toEqual(head);
    for (const hash of head.masks) expect(maskHash(frames.next('mask'))).toBe(hash);
    const loadSet = [...save.bytes];
    const codes = loadSet.splice(save.codeAreaOffset, save.codeAreaSize);
    expect([...frames.next('loadSet')]).toEqual(loadSet);
    expect([...frames.next('codes')]).toEqual(codes.slice(0, 4 * TILE_BYTES));
    expect([...frames.next('codes')]).toEqual(codes.slice(4 * TILE_BYTES));
    frames.expectEnd();
  });

  it('leaves out the save only if the joiner holds that very one', () => {
    const authority = newAuthority();
    const held = { heldFileHash: offer(authority).save.fileHash };
    const frames = new FrameReader(writeJoinStream(offer(authority, held)));
    expect(decode(joinHead, frames.next('head')).cacheUse).toBe('whole');
    frames.expectEnd();
    write(authority, patch());
    expect(offer(authority, held).head.cacheUse).toBe('none');
  });
});
