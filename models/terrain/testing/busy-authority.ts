import type { Authority } from '../authority/authority.js';
import { addFeature, FAR, MASK, patch, removeFeature, step } from './edits.js';
import { newAuthority, write } from './pair.js';

/** At record 11, with something in every part of a save and a head. The fixtures hold this one. */
export function busyAuthority(): Authority {
  const authority = newAuthority();
  write(
    authority,
    MASK,
    Uint8Array.of(9),
    Uint8Array.of(200),
    addFeature(1, { isProtected: true }),
    addFeature(2),
    removeFeature(2),
    step({ author: 2, stroke: 1 }),
    step({ author: 1, stroke: 5, ...FAR }),
    step({ author: 1, stroke: 4, brush: 'lower', yMm: 8000 }),
    step({ author: 1, stroke: 5, xMm: 17_000 }),
    patch({ x: 10 }),
  );
  return authority;
}
