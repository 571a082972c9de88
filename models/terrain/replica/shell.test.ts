import { describe, expect, it } from 'vitest';
import { KEPT_CHECKPOINTS_MAX } from '../authority/checkpoint-history.js';
import { contentOf } from '../testing/content.js';
import { addFeature, FAR, MASK, patch, removeFeature, step } from '../testing/edits.js';
import { Link } from '../testing/link.js';
import { LIMITS, SETTINGS } from '../testing/pair.js';
import { maskHash } from '../world/brush-mask.js';
import { hillyWorld } from '../world/hilly-world.js';

function expectSettled(link, recoveries) {
  expect(link.recoveries).toEqual(recoveries);
  expect(link.replica.appliedSeq).toBe(link.host.authority.data.seq);
  expect(contentOf(link.replica)).toEqual(contentOf(link.host.authority));
}

const damageCode = (link) => link.replica.world.setCode(20, 12, -77);
const damageLastByte = (message) => message.with(-1, message.at(-1) ^ 1);

describe('recovery', () => {
  it('resyncs when only the digest differs', () => {
    const link = new Link();
    link.replica.data.replayer.digest = 5n;
    link.play(step(), 'checkpoint', step());
    expectSettled(link, ['resync']);
  });

  it('repairs as often as it must, while checkpoints match in between', () => {
    const link = new Link();
    for (let round = 0; round < 3; round++) {
      damageCode(link);
      link.play('checkpoint', step(), 'checkpoint');
    }
    expectSettled(link, ['repair', 'repair', 'repair']);
  });

  it('rejoins at the second repair in a row', () => {
    const link = new Link();
    for (let round = 0; round < 2; round++) {
      damageCode(link);
      link.play('checkpoint');
    }
    expectSettled(link, ['repair', 'repair', 'rejoin:two-repairs', 'joined']);
  });

  it.each([
    ['dropped-step', (world) => world.data.strokes.clear()],
    ['unknown-mask', (world) => world.data.masks.clear()],
    ['feature-ops-refused', (world) => world.stack.apply(removeFeature(1).ops)],
  ])('rejoins after the fault %s', (fault, damage) => {
    const link = new Link();
    link.play(MASK, addFeature(1), step());
    damage(link.replica.world);
    link.play(step({ maskHash: maskHash(MASK) }), removeFeature(1));
    expectSettled(link, [`rejoin:${fault}`, 'joined']);
  });

  it('rejoins when a repair leaves a difference', () => {
    const link = new Link();
    damageCode(link);
    link.write('checkpoint');
    link.down();
    link.replica.world.setCode(0, 0, -1);
    link.play();
    expectSettled(link, ['rejoin:repair-failed', 'joined']);
  });

  it('rejoins when the authority no longer keeps the checkpoint', () => {
    const link = new Link();
    damageCode(link);
    link.play(...Array(KEPT_CHECKPOINTS_MAX + 1).fill('checkpoint'));
    expectSettled(link, ['rejoin:repair-unavailable', 'joined']);
  });

  it('rejoins when a record is missing, or a message cannot be read', () => {
    const link = new Link();
    link.write(step());
    link.host.send();
    link.play(step());
    link.write(patch());
    link.down((message) => message.subarray(1));
    link.play();
    expectSettled(link, ['rejoin:broken-log', 'joined', 'rejoin:broken-log', 'joined']);
  });
});

describe('joining', () => {
  it("starts from the head's digest and id, and expects the record after it", () => {
    const link = new Link();
    link.shell.join();
    link.play(patch(), addFeature(3), removeFeature(3));
    expect(link.replica).toMatchObject({ appliedSeq: 3, nextSeq: 4 });
    expectSettled(link, ['joined']);
  });

  it('applies the records from after its save, and none from before', () => {
    const link = new Link();
    link.shell.join();
    link.write(step(), step());
    link.up();
    link.play(step(), 'checkpoint');
    expectSettled(link, ['joined']);
  });

  it('carries on the strokes that several authors had open', () => {
    const link = new Link({ pageTiles: 1 });
    link.play(step({ author: 1 }), step(FAR));
    link.shell.join();
    link.play();
    link.play(step(FAR), step({ author: 1 }), 'checkpoint');
    expectSettled(link, ['joined']);
  });

  it.each([
    ['a wider keep-out margin', { keepOutMarginMm: 4000 }],
    ['no keep-out margin', { keepOutMarginMm: 0 }],
    ['limits that forbid every edit', { radiusMaxMm: 0, strokeStepsMax: 0, patchCellsMax: 0 }],
  ])("replays under the authority's limits, though it has %s", (_, own) => {
    const link = new Link({ limits: { ...LIMITS, ...own } });
    link.shell.join();
    link.play();
    link.play(addFeature(1, { isProtected: true }), step(), patch({ x: 6 }), 'checkpoint');
    expectSettled(link, ['joined']);
  });

  it('asks again if its page size changed while the stream was on its way', () => {
    const link = new Link({ pageTiles: 1 });
    link.shell.join();
    link.shell.data.local.pageTiles = 2;
    link.play(patch());
    expectSettled(link, ['refused:page-tiles-mismatch', 'joined']);
  });

  it('starts no replica from a damaged stream, and asks again', () => {
    const link = new Link();
    link.shell.join();
    link.up();
    link.down(damageLastByte);
    expect(link.shell.replica).toBeUndefined();
    link.play(step());
    expectSettled(link, ['refused:frame-checksum-mismatch', 'joined']);
  });

  it('gives up after three damaged streams, until it is told to join again', () => {
    const link = new Link();
    link.shell.join();
    for (let round = 0; round < 5; round++) {
      link.up();
      link.down(damageLastByte);
    }
    link.shell.join();
    link.play();
    expectSettled(link, [...Array(3).fill('refused:frame-checksum-mismatch'), 'joined']);
  });

  it('reuses its save while the world has not changed, unless told not to', () => {
    const link = new Link();
    for (const useCache of [true, true, false]) {
      link.shell.join({ useCache });
      link.play();
    }
    const heads = link.events.flatMap((event) => event.join?.head ?? []);
    expect(heads.map(({ cacheUse }) => cacheUse)).toEqual(['none', 'whole', 'none']);
  });
});

describe('reset', () => {
  const reset = (link) =>
    link.host.authority.reset(hillyWorld(SETTINGS, 2), { ...LIMITS, keepOutMarginMm: 0 });

  it('discards the replica with its queue, strokes and fault, and starts from a new head', () => {
    const link = new Link();
    damageCode(link);
    link.write(MASK, step(), 'checkpoint', step());
    link.down();
    reset(link);
    link.play(addFeature(1, { isProtected: true }), step({ maskHash: maskHash(MASK) }));
    expectSettled(link, ['reset', 'joined']);
    expect(link.replica.replayer.data.limits.keepOutMarginMm).toBe(0);
  });

  it('passes over a stream that was written before it', () => {
    const link = new Link();
    link.shell.join();
    link.up();
    reset(link);
    link.play(step());
    expectSettled(link, ['joined']);
  });
});
