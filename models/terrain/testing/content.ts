import type { SculptReplayer } from '../sculpt/sculpt-replayer.js';

/** All that peers at one position must agree on, as a copy. */
export function contentOf({ replayer }: { replayer: SculptReplayer }): unknown {
  const { ground, stack, strokes, data } = replayer.world;
  return structuredClone({
    codes: ground.data.codes,
    stack: stack.data,
    strokes: strokes.sorted(),
    masks: data.masks,
    checkpoint: replayer.checkpoint(),
  });
}
