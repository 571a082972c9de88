import type { RejoinCause, ShellEvent } from '../replica/shell-data.js';

export const PROBES = [
  'pending-in-mid-run',
  'step-clipped',
  'hash-only-mask',
  'unknown-mask',
  'dropped-step',
  'feature-ops-refused',
  'repair',
  'resync',
  'rejoin-after-two-repairs',
  'join-with-two-authors',
  'join-after-burnt-id',
  'page-tiles-mismatch',
  'reset',
] as const;

type Probe = (typeof PROBES)[number];

const REJOIN_PROBES: Partial<Record<RejoinCause, Probe>> = {
  'unknown-mask': 'unknown-mask',
  'dropped-step': 'dropped-step',
  'feature-ops-refused': 'feature-ops-refused',
  'two-repairs': 'rejoin-after-two-repairs',
};

export function probesOf(event: ShellEvent): Probe[] {
  switch (event.kind) {
    case 'checked':
      return [];
    case 'rejoin': {
      const probe = REJOIN_PROBES[event.cause];
      return probe ? [probe] : [];
    }
    case 'join-refused':
      return event.reason === 'page-tiles-mismatch' ? [event.reason] : [];
    case 'joined': {
      const { head, world } = event.join;
      const probes: Probe[] = [];
      const authors = new Set(head.strokes.map(({ author }) => author));
      if (authors.size > 1) probes.push('join-with-two-authors');
      if (head.nextFeatureId > world.stack.highestId() + 1) probes.push('join-after-burnt-id');
      return probes;
    }
    default:
      return [event.kind];
  }
}
