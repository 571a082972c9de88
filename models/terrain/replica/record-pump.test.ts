import { describe, expect, it, vi } from 'vitest';
import { encode } from '../bytes/codec.js';
import { logRecord } from '../log/record.js';
import { contentOf } from '../testing/content.js';
import { addFeature, FAR, feature, MASK, patch, removeFeature, step } from '../testing/edits.js';
import { Pair } from '../testing/pair.js';
import { maskHash } from '../world/brush-mask.js';

const stamps = (replica) => replica.world.data.journal.map(({ seq }) => seq);

/** The first page is loaded, and the one under `FAR` is not. */
function halfLoadedPair() {
  const pair = new Pair(1);
  pair.replica.world.pages.demand([0]);
  pair.replica.world.pages.pump();
  return pair;
}

describe('ordering', () => {
  it('applies records in log order', () => {
    const pair = new Pair();
    pair.play(patch({ codes: [1, 1] }), step(), patch({ codes: [2, 2] }));
    expect(pair.replica.world.codeAt(3, 3)).toBe(2);
    expect(contentOf(pair.replica)).toEqual(contentOf(pair.authority));
  });

  it('keeps a feature behind the pending step that it would have clipped', () => {
    const guard = addFeature(1, { isProtected: true });
    const [inOrder, swapped] = [new Pair(1), new Pair()];
    inOrder.play(step(), guard);
    expect(inOrder.replica.world.stack.data.features).toEqual([]);
    inOrder.replica.world.pages.pump();
    inOrder.replica.pump();
    swapped.play(guard, step());
    expect(contentOf(inOrder.replica)).toEqual(contentOf(inOrder.authority));
    expect(inOrder.replica.world.codeAt(4, 4)).toBe(swapped.replica.world.codeAt(4, 4) + 500);
  });

  it('hands steps and patches to the replayer, and feature records to the world', () => {
    const pair = new Pair();
    const sculpt = vi.spyOn(pair.replica.replayer, 'apply');
    const edit = vi.spyOn(pair.replica.world, 'applyFeatureOps');
    pair.play(step(), addFeature(1), patch());
    expect(sculpt.mock.calls.map(([{ kind }]) => kind)).toEqual(['step', 'patch']);
    expect(edit.mock.calls).toEqual([[addFeature(1).ops]]);
  });

  it("stamps the journal with the authority's numbers", () => {
    const pair = new Pair();
    pair.play(MASK, patch(), 'checkpoint', addFeature(1), step(FAR));
    expect(pair.replica.world.data.journal).toEqual([
      { seq: 2, tiles: [0] },
      { seq: 4, tiles: [0] },
      { seq: 5, tiles: [2] },
    ]);
  });
});

describe('masks', () => {
  it('registers a mask when its turn comes, not when it is queued', () => {
    const pair = new Pair();
    pair.queue(patch(), MASK);
    pair.replica.pump(1);
    expect(pair.replica.world.data.masks.size).toBe(0);
    pair.replica.pump(1);
    expect(pair.replica.world.data.masks.get(maskHash(MASK))).toEqual(MASK);
  });

  it('passes over the hash of a mask that it holds', () => {
    const pair = new Pair();
    pair.queue(MASK, MASK, step({ maskHash: maskHash(MASK) }));
    expect(pair.replica.data.queue[1].body.kind).toBe('maskByHash');
    expect(pair.replica.pump()).toBe(3);
    expect(contentOf(pair.replica)).toEqual(contentOf(pair.authority));
  });

  it.each([
    ['the hash of a mask', { kind: 'maskByHash', maskHash: 5n }],
    ['a step with a mask', { ...step({ maskHash: 5n }), step: 0 }],
  ])('faults at %s that it lacks', (_, body) => {
    const pair = new Pair();
    pair.forge(patch(), body, { ...step({ author: 1 }), step: 0 });
    pair.replica.pump();
    expect(pair.replica).toMatchObject({ fault: 'unknown-mask', faultSeq: 2, appliedSeq: 1 });
  });
});

describe('the queue', () => {
  const record = (seq, body = patch()) => encode(logRecord, { seq, body });

  it('starts at record 1, and asks for the next number after each', () => {
    const { replica } = new Pair();
    expect(replica.nextSeq).toBe(1);
    expect(replica.enqueue(record(1))).toBe('queued');
    expect(replica.nextSeq).toBe(2);
  });

  it.each([
    ['a repeated record', record(1), 'wrong-seq'],
    ['a record that skips a number', record(3), 'wrong-seq'],
    ['a record that is cut short', record(2).subarray(0, -1), 'undecodable'],
    ['a mask that is no square', record(2, { kind: 'mask', mask: MASK.slice(1) }), 'undecodable'],
    ['a reset, which is for the shell', record(2, { kind: 'reset' }), 'reset'],
  ])('rejects %s, with no change and no fault', (_, bytes, result) => {
    const { replica } = new Pair();
    replica.enqueue(record(1));
    const before = structuredClone(replica.data);
    expect(replica.enqueue(bytes)).toBe(result);
    expect(replica.data).toEqual(before);
  });

  it("keeps its own copy of the caller's bytes", () => {
    const { replica } = new Pair();
    const bytes = Buffer.from(record(1, { kind: 'mask', mask: MASK }));
    replica.enqueue(bytes);
    bytes.fill(1);
    replica.pump();
    expect([...replica.world.data.masks.values()]).toEqual([MASK]);
  });

  it('is pumped until it is empty, and then stands just before the next number', () => {
    const pair = new Pair();
    pair.queue(step(), patch(), 'checkpoint');
    expect(pair.replica).toMatchObject({ queued: 3, appliedSeq: 0 });
    expect(pair.replica.pump()).toBe(3);
    expect(pair.replica).toMatchObject({ queued: 0, appliedSeq: 3, nextSeq: 4 });
  });

  it('gives up no more records than it is asked for, checkpoints included', () => {
    const pair = new Pair();
    pair.queue('checkpoint', step(), step(), step());
    expect(pair.replica.pump(0)).toBe(0);
    expect(pair.replica.pump(1)).toBe(1);
    expect(pair.replica.appliedSeq).toBe(1);
    expect(pair.replica.pump(2)).toBe(2);
    expect(pair.replica).toMatchObject({ queued: 1, appliedSeq: 3 });
  });
});

describe('runs', () => {
  it("publishes adjacent steps once, whoever made them, under the last one's number", () => {
    const pair = new Pair();
    pair.play(step(), step({ author: 1, ...FAR }), step());
    expect(pair.replica.world.data.journal).toEqual([{ seq: 3, tiles: [0, 2] }]);
  });

  it('ends a run at any other record, and at the limit of the pump', () => {
    const pair = new Pair();
    pair.queue(step(), step(), 'checkpoint', step(), step(), step());
    pair.replica.pump(5);
    pair.replica.pump();
    expect(stamps(pair.replica)).toEqual([2, 5, 6]);
  });

  it('stamps a run that a pending step cuts short with the last step applied', () => {
    const pair = halfLoadedPair();
    pair.play(step(), step(), step(FAR), step());
    expect(stamps(pair.replica)).toEqual([2]);
  });

  it('publishes nothing if no step applied', () => {
    const pair = halfLoadedPair();
    pair.play(step(FAR));
    expect(stamps(pair.replica)).toEqual([]);
  });
});

describe.each([
  ['step', step(FAR)],
  ['patch', patch({ x: 19 })],
])('a pending %s', (_, edit) => {
  it('stops the pump, changes nothing, and blocks all behind it', () => {
    const pair = halfLoadedPair();
    const before = contentOf(pair.replica);
    pair.queue(edit, step({ author: 1 }), addFeature(1));
    expect([pair.replica.pump(), pair.replica.pump()]).toEqual([0, 0]);
    expect(contentOf(pair.replica)).toEqual(before);
  });

  it('leaves the replica waiting, and still counts as queued', () => {
    const pair = halfLoadedPair();
    pair.queue(patch(), edit);
    expect(pair.replica.waiting).toBe(false);
    pair.replica.pump();
    expect(pair.replica).toMatchObject({ waiting: true, queued: 1, appliedSeq: 1, fault: 'none' });
  });

  it('applies once after its page has loaded, and the pump carries on', () => {
    const pair = halfLoadedPair();
    pair.play(edit);
    pair.queue(addFeature(1));
    pair.replica.world.pages.pump();
    expect(pair.replica.pump()).toBe(2);
    expect(pair.replica.waiting).toBe(false);
    expect(contentOf(pair.replica)).toEqual(contentOf(pair.authority));
  });
});

describe('counters', () => {
  it("shows the replayer's digest, which tells history where the ground does not", () => {
    const [once, twice] = [new Pair(), new Pair()];
    once.play(patch());
    twice.play(patch(), patch());
    expect(twice.replica.world.syncHash()).toBe(once.replica.world.syncHash());
    expect(twice.replica.sculptDigest).not.toBe(once.replica.sculptDigest);
    expect(twice.replica.sculptDigest).toBe(twice.authority.replayer.data.digest);
  });

  it('shows the result of the latest feature record', () => {
    const pair = new Pair();
    expect(pair.replica.lastFeatureOps).toBeUndefined();
    pair.play(addFeature(1), addFeature(2), removeFeature(1), step());
    expect(pair.replica.lastFeatureOps).toEqual({ accepted: true, footprints: [feature(1)] });
  });

  it('counts every checkpoint compared, and shows both sides of the latest', () => {
    const pair = new Pair();
    pair.play('checkpoint');
    pair.replica.world.stack.data.nextId = 9;
    pair.play('checkpoint');
    const expected = pair.authority.replayer.checkpoint();
    const actual = { ...expected, nextFeatureId: 9 };
    expect(pair.replica.lastCheck).toEqual({ seq: 2, expected, actual, matched: false });
    pair.replica.resync();
    expect(pair.replica.checks).toBe(2);
  });
});
