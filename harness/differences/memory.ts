import { type DifferenceDefinition, replaceMethod, type ShimContext } from './shim.js';

/** Never zero, and of an odd length, so that no two neighbouring words are equal. */
const LEAVINGS = Uint8Array.of(0xa5, 0x3c, 0xd9, 0x71, 0x0e, 0xe7, 0x52, 0x9b, 0x26, 0xc4, 0x6d);
/** How much of the pool lies on each side of a small buffer. */
const MARGIN = 8;

/** The first peer's buffers are zeroed, and have their `ArrayBuffer` to themselves. */
function installMemory({ isOn, loop, note, node }: ShimContext): undefined {
  if (!node) return;
  const { Buffer } = node;
  const { alloc } = Buffer;
  for (const name of ['allocUnsafe', 'allocUnsafeSlow', 'from', 'concat']) {
    const isUncleared = name.startsWith('alloc');
    replaceMethod(Buffer, name, (real, self, args) => {
      const made = real.apply(self, args) as Buffer;
      if (!loop.isInSubject) return made;
      const { length, buffer } = made;
      const isPooled = length < buffer.byteLength && buffer !== args[0];
      if (!isPooled && !isUncleared) return made;
      note(`Buffer.${name}`);
      if (!isPooled) return made.fill(isOn() ? LEAVINGS : 0);
      const moved = isOn()
        ? alloc(length + 2 * MARGIN, LEAVINGS).subarray(MARGIN, -MARGIN)
        : alloc(length);
      if (!isUncleared) moved.set(made);
      return moved;
    });
  }
}

export const memory: DifferenceDefinition = {
  remedy:
    'Clear memory before you read or hash it (Buffer.alloc, calloc, value initialisation), and never order by address.',
  nativeRemedy:
    'Initialise every field, read nothing after it is freed, and never order or hash by address.',
  remedyFor: ({ builtIn, source }) => {
    if (/\.buffer\b/.test(source) || /^Buffer\.(from|concat)$/.test(builtIn)) {
      return "Read only from byteOffset to byteLength: a small Buffer's .buffer is a shared pool.";
    }
    return builtIn.startsWith('Buffer.')
      ? 'Use Buffer.alloc, or read only the bytes that you wrote: the rest is uncleared memory.'
      : undefined;
  },
  install: installMemory,
};
