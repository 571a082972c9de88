import { expect, test } from 'vitest';
import { LINE_BYTES_MAX, splitLines } from './split-lines.js';

async function linesOf(chunks) {
  const lines = [];
  for await (const { bytes, isEnded } of splitLines(chunks)) lines.push([`${bytes}`, isEnded]);
  return lines;
}

test('lines do not depend on where the chunks end', async () => {
  const bytes = Buffer.from('é\n\nbc\nd');
  for (let cut = 0; cut <= bytes.length; cut++) {
    expect(await linesOf([bytes.subarray(0, cut), bytes.subarray(cut)])).toEqual([
      ['é', true],
      ['', true],
      ['bc', true],
      ['d', false],
    ]);
  }
});

test('an endless line is refused at the limit', async () => {
  const chunk = Buffer.alloc(LINE_BYTES_MAX / 4, 'x');
  function* endless() {
    for (;;) yield chunk;
  }
  await expect(linesOf(endless())).rejects.toThrow('limit of 64 MiB');
});
