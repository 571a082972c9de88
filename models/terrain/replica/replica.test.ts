import { describe, expect, it } from 'vitest';
import { contentOf } from '../testing/content.js';
import { addFeature, FAR, feature, patch, removeFeature, step } from '../testing/edits.js';
import { newReplica, Pair, write } from '../testing/pair.js';
import { TILE_BYTES } from '../world/grid.js';

const damageCode = (replica) => replica.world.setCode(20, 12, -77);
const damageDigest = (replica) => replica.data.replayer.digest++;
const damageNextId = (replica) => replica.world.stack.data.nextId++;
const damageOrder = ({ world: { stack } }) => {
  stack.data.features = stack.data.features.toReversed();
};

/** Stopped at the checkpoint that is record 4, if any damage is given. */
function damagedPair(...damages) {
  const pair = new Pair();
  pair.play(step(), addFeature(1), addFeature(2));
  for (const damage of damages) damage(pair.replica);
  pair.play('checkpoint');
  return pair;
}

const numbered = (number, changes) => ({ ...step(changes), step: number });

describe('faults', () => {
  it('has none, at record 0, while it follows the log', () => {
    expect(damagedPair().replica).toMatchObject({
      fault: 'none',
      faultSeq: 0,
      faultCheckpoint: undefined,
      appliedSeq: 4,
    });
  });

  it.each([
    ['a code', damageCode],
    ['the order of the stack', damageOrder],
    ['the digest', damageDigest],
    ['the next feature id', damageNextId],
  ])('faults at a checkpoint that disagrees on %s, and consumes it', (_, damage) => {
    const { replica } = damagedPair(damage);
    expect(replica).toMatchObject({ fault: 'checkpoint', faultSeq: 4, appliedSeq: 4, queued: 0 });
  });

  it('shows the checkpoint that failed', () => {
    const { replica, authority } = damagedPair(damageCode);
    expect(replica.faultCheckpoint).toEqual(authority.replayer.checkpoint());
  });

  it('stops the pump at a fault, and then queues records without applying them', () => {
    const pair = new Pair();
    damageCode(pair.replica);
    pair.queue('checkpoint', patch());
    expect(pair.replica.pump()).toBe(1);
    pair.queue(patch());
    expect(pair.replica.pump()).toBe(0);
    expect(pair.replica).toMatchObject({ queued: 2, sculptDigest: 0n });
  });

  it.each([
    ['a step of a stroke that is not open', numbered(1, { stroke: 7 })],
    ['a step out of turn', numbered(2)],
    ['a step outside the limits', numbered(1, { strength: 2001 })],
    ['a step outside the world', numbered(1, { xMm: 24_000 })],
    ['the end of a stroke that is not open', { kind: 'strokeEnd', author: 3, stroke: 0 }],
    ['a patch outside the world', patch({ x: 23 })],
  ])('faults when it drops %s', (_, body) => {
    const pair = new Pair();
    pair.forge(numbered(0), body);
    pair.replica.pump();
    expect(pair.replica).toMatchObject({ fault: 'dropped-step', faultSeq: 2, appliedSeq: 1 });
  });

  it('blames a dropped step on the last step of its run', () => {
    const pair = new Pair();
    pair.forge(numbered(0), numbered(5), numbered(1), numbered(2), patch());
    pair.replica.pump();
    expect(pair.replica).toMatchObject({ fault: 'dropped-step', faultSeq: 4 });
  });

  it('faults at a feature record that the world refuses', () => {
    const pair = new Pair();
    pair.forge(addFeature(1), removeFeature(2));
    pair.replica.pump();
    expect(pair.replica).toMatchObject({
      fault: 'feature-ops-refused',
      faultSeq: 2,
      lastFeatureOps: { accepted: false, reason: 'unknown-id' },
    });
  });

  it.each([
    ['dropped-step', numbered(3)],
    ['feature-ops-refused', removeFeature(9)],
    ['unknown-mask', numbered(0, { stroke: 1, maskHash: 5n })],
  ])('can neither repair nor resync the fault %s', (fault, body) => {
    const pair = damagedPair();
    pair.forge(body);
    const { replica } = pair;
    replica.pump();
    expect(replica.buildRepairRequest()).toBeUndefined();
    expect(replica.repair({ seq: 5, tiles: [], features: [] })).toBe('rejected');
    expect(replica.resync()).toBe(false);
    expect(replica).toMatchObject({ fault, faultCheckpoint: undefined });
  });
});

describe('repair', () => {
  it('returns to the checkpoint, however far the authority has gone, and keeps the queue', () => {
    const pair = damagedPair(damageCode);
    const atCheckpoint = contentOf(pair.authority);
    pair.queue(patch({ x: 20, y: 12 }), 'checkpoint', patch({ x: 19, y: 11 }), removeFeature(1));
    expect(pair.replica.repair(pair.repairRecord())).toBe('repaired');
    expect(contentOf(pair.replica)).toEqual(atCheckpoint);
    expect(pair.replica).toMatchObject({ fault: 'none', faultSeq: 0, queued: 4 });
    pair.replica.pump();
    expect(contentOf(pair.replica)).toEqual(contentOf(pair.authority));
  });

  it('sets the tiles that differ to exactly what is sent, loaded or not, and publishes them', () => {
    const pair = new Pair(1);
    pair.replica.world.ground.setTile(5, new Uint8Array(TILE_BYTES).fill(3));
    pair.play('checkpoint');
    const record = pair.repairRecord();
    expect(record.tiles.map(({ tile }) => tile)).toEqual([5]);
    pair.replica.repair(record);
    expect(pair.replica.world.ground.tileBytes(5)).toEqual(record.tiles[0].codes);
    expect(pair.replica.world.data.journal).toEqual([{ seq: 1, tiles: [5] }]);
  });

  it('replaces the whole stack', () => {
    const pair = damagedPair(damageOrder, ({ world }) => world.stack.apply(addFeature(8).ops));
    pair.replica.repair(pair.repairRecord());
    expect(pair.replica.world.stack.data.features).toEqual([feature(1), feature(2)]);
  });

  it("takes over the checkpoint's digest and next feature id", () => {
    const pair = damagedPair(damageCode, damageDigest, damageNextId);
    pair.replica.repair(pair.repairRecord());
    expect(pair.replica.replayer.checkpoint()).toEqual(pair.authority.replayer.checkpoint());
  });

  it('keeps the fault, and takes nothing over, if the content still differs', () => {
    const pair = damagedPair(damageCode, damageNextId);
    expect(pair.replica.repair({ ...pair.repairRecord(), tiles: [] })).toBe('still-differs');
    expect(pair.replica).toMatchObject({ fault: 'checkpoint', repairsInARow: 0 });
    expect(pair.replica.world.stack.data.nextId).toBe(4);
  });

  it.each([
    ['for another position', { seq: 3 }],
    ['with a tile outside the world', { tiles: [{ tile: 6, codes: new Uint8Array(TILE_BYTES) }] }],
    ['with a short tile', { tiles: [{ tile: 0, codes: new Uint8Array(2) }] }],
  ])('rejects a record %s, unchanged', (_, changes) => {
    const pair = damagedPair(damageCode);
    const before = structuredClone(pair.replica.data);
    expect(pair.replica.repair({ ...pair.repairRecord(), features: [], ...changes })).toBe(
      'rejected',
    );
    expect(pair.replica.data).toEqual(before);
  });

  it('counts repairs until a checkpoint matches, and a resync neither counts nor clears', () => {
    const pair = damagedPair(damageCode);
    const { replica } = pair;
    replica.repair(pair.repairRecord());
    damageDigest(replica);
    pair.play('checkpoint');
    replica.resync();
    expect(replica.repairsInARow).toBe(1);
    damageCode(replica);
    pair.play('checkpoint');
    replica.repair(pair.repairRecord());
    expect(replica.repairsInARow).toBe(2);
    pair.play('checkpoint');
    expect(replica.repairsInARow).toBe(0);
  });
});

describe('resync', () => {
  it('takes over the digest and the next feature id, even a lower one', () => {
    const { replica, authority } = damagedPair(damageDigest, damageNextId);
    expect(replica.buildRepairRequest()).toBeUndefined();
    expect(replica.resync()).toBe(true);
    expect(replica.fault).toBe('none');
    expect(contentOf(replica)).toEqual(contentOf(authority));
  });

  it.each([
    ['a code', damageCode],
    ['the stack', damageOrder],
  ])('is refused while %s needs repair', (_, damage) => {
    const { replica } = damagedPair(damage, damageDigest);
    const before = structuredClone(replica.data);
    expect(replica.buildRepairRequest()).toBeDefined();
    expect(replica.resync()).toBe(false);
    expect(replica.data).toEqual(before);
  });
});

describe('resumed strokes', () => {
  function openStrokes() {
    const { authority } = new Pair();
    write(authority, step({ author: 1 }), step(FAR), step({ author: 1, xMm: 9000 }));
    return authority.world.strokes.sorted();
  }

  it("opens every author's stroke with the same steps, reach and tiles", () => {
    const replica = newReplica();
    replica.resumeStrokes(openStrokes());
    expect(replica.world.strokes.sorted()).toEqual([
      {
        author: 0,
        stroke: 0,
        steps: 1,
        reach: { minX: 17, minY: 1, maxX: 23, maxY: 7 },
        tiles: [2],
      },
      {
        author: 1,
        stroke: 0,
        steps: 2,
        reach: { minX: 1, minY: 1, maxX: 12, maxY: 7 },
        tiles: [0, 1],
      },
    ]);
  });

  it("expects each stroke's following step, and no other", () => {
    const pair = new Pair();
    pair.replica.resumeStrokes(openStrokes());
    pair.forge(numbered(2, { author: 1 }), numbered(1), numbered(1));
    pair.replica.pump();
    expect(pair.replica).toMatchObject({ appliedSeq: 2, fault: 'dropped-step' });
  });

  it('waits until the codes under all of them have arrived', () => {
    const pair = new Pair(1);
    const { replica } = pair;
    replica.resumeStrokes(openStrokes());
    pair.queue(addFeature(1));
    expect([replica.pump(), replica.waiting]).toEqual([0, true]);
    replica.world.pages.pump();
    expect([replica.waiting, replica.pump()]).toEqual([false, 1]);
  });

  it('may be given once, before the first record applies', () => {
    const [resumed, started] = [newReplica(), damagedPair().replica];
    resumed.resumeStrokes([]);
    resumed.resumeStrokes(openStrokes());
    expect(() => resumed.resumeStrokes(openStrokes())).toThrow('only once');
    expect(() => started.resumeStrokes(openStrokes())).toThrow('before the first record');
  });
});
