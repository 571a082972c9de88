import { describe, expect, it } from 'vitest';
import { decode } from '../bytes/codec.js';
import { JOIN_MASK_BYTES_MAX } from '../join/join-head.js';
import { logRecord } from '../log/record.js';
import { contentOf } from '../testing/content.js';
import { addFeature, MASK, patch, removeFeature, step } from '../testing/edits.js';
import { Link } from '../testing/link.js';
import { LIMITS, newAuthority, write } from '../testing/pair.js';
import { UNMENTIONED_CHECKPOINTS_MAX } from './authority.js';
import { CHECKPOINT_TICKS } from './host.js';

const takeLog = (authority) => authority.takeRecords().map((bytes) => decode(logRecord, bytes));
const takeKinds = (authority) => takeLog(authority).map(({ body }) => body.kind);

describe('the authority', () => {
  it("numbers records from 1, and each stroke's steps from 0", () => {
    const authority = newAuthority();
    write(authority, step(), step({ author: 1 }), step());
    const numbers = takeLog(authority).map(({ seq, body }) => [seq, body.step]);
    expect(numbers.flat()).toEqual([1, 0, 2, 0, 3, 1]);
  });

  it('accepts edits that are exactly at its limits, and no step more', () => {
    const authority = newAuthority();
    const widest = step({ radiusMm: LIMITS.radiusMaxMm, strength: LIMITS.strengthMax });
    write(authority, ...Array(LIMITS.strokeStepsMax).fill(widest));
    write(authority, patch({ codes: Array(LIMITS.patchCellsMax).fill(0), y: 1 }));
    expect(authority.submit(step())).toEqual({ accepted: false, reason: 'outside-limits' });
  });

  it.each([
    [step({ radiusMm: LIMITS.radiusMaxMm + 1 }), 'outside-limits'],
    [step({ strength: LIMITS.strengthMax + 1 }), 'outside-limits'],
    [step({ yMm: 16_000 }), 'outside-world'],
    [step({ xMm: -1 }), 'out-of-range'],
    [step({ xMm: 0.5 }), 'out-of-range'],
    [step({ maskHash: 5n }), 'unknown-mask'],
    [patch({ codes: Array(32).fill(0) }), 'outside-limits'],
    [patch({ width: 3 }), 'outside-limits'],
    [patch({ width: 0 }), 'outside-limits'],
    [patch({ y: 15 }), 'outside-world'],
    [removeFeature(1), 'unknown-id'],
    [addFeature(2 ** 32 - 1), 'out-of-ids'],
  ])('refuses bad edit %#, which changes nothing and takes no number', (edit, reason) => {
    const authority = newAuthority();
    expect(authority.submit(edit)).toEqual({ accepted: false, reason });
    expect(contentOf(authority)).toEqual(contentOf(newAuthority()));
    expect(authority.data).toMatchObject({ seq: 0, unsent: [] });
  });

  it('refuses a mask that is no square, or that no join stream could carry', () => {
    const authority = newAuthority();
    expect(authority.announceMask(Uint8Array.of(1, 2)).reason).toBe('malformed');
    write(authority, new Uint8Array(JOIN_MASK_BYTES_MAX));
    expect(authority.announceMask(MASK).reason).toBe('masks-too-large');
  });

  it('ends an idle stroke and names its masks again, since no checkpoint covers them', () => {
    const authority = newAuthority();
    write(authority, MASK, step(), ...Array(UNMENTIONED_CHECKPOINTS_MAX).fill('checkpoint'));
    expect(new Set(takeKinds(authority))).toEqual(new Set(['mask', 'step', 'checkpoint']));
    write(authority, 'checkpoint');
    expect(takeKinds(authority)).toEqual(['strokeEnd', 'maskByHash', 'checkpoint']);
  });

  it('keeps only the tiles that changed, and only until the replica has matched', () => {
    const link = new Link();
    const { kept } = link.host.authority.data;
    link.write('checkpoint', step(), step(), 'checkpoint');
    expect(kept.map(({ overwritten }) => [...overwritten.keys()])).toEqual([[0], []]);
    link.play();
    expect(kept).toEqual([]);
  });
});

describe('the host', () => {
  function checkpointsIn(host, intervals) {
    const before = host.authority.data.seq;
    for (let tick = 0; tick < intervals * CHECKPOINT_TICKS; tick++) host.tick();
    return host.authority.data.seq - before;
  }

  it('writes checkpoints until it has closed and the replica has matched one since', () => {
    const link = new Link();
    expect(checkpointsIn(link.host, 2)).toBe(2);
    link.play();
    link.host.close();
    expect(checkpointsIn(link.host, 2)).toBe(2);
    link.play();
    expect(checkpointsIn(link.host, 2)).toBe(0);
  });

  it('refuses a message that it cannot read, and answers nothing', () => {
    const { host } = new Link();
    expect(host.receive(Uint8Array.of(1, 0), 1).reason).toBe('truncated');
    expect(host.send()).toEqual([]);
  });
});
