import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { showTexts, showValue } from './show-value.js';

it.each([
  ['3:00\u202fPM', "'3:00\\u202FPM'"],
  ['1\u00a0000', "'1\\u00A0000'"],
  [['a\u200bb\ufeff', '\u00ad\u202e'], "[ 'a\\u200Bb\\uFEFF', '\\u00AD\\u202E' ]"],
  ['é 日本\n', "'é 日本\\n'"],
])('spells out what cannot be seen in %j', (value, text) => {
  expect(showValue(value).text).toBe(text);
});

it('shows plain data as Node does', () => {
  const values = [
    { a: [1n, [2]], 'b c': "it's" },
    new Map([[1, new Set()]]),
    Uint8Array.of(1),
    [],
    null,
  ];
  expect(values.map((value) => showValue(value).text)).toEqual(
    values.map((value) => inspect(value, { depth: 1, compact: true })),
  );
});

it('shows two texts so that they look different', () => {
  const [first, second] = showTexts(`${'x'.repeat(500)}a`, `${'x'.repeat(500)}b`);
  expect([first.text.slice(-3), second.text.slice(-3)]).toEqual(["xa'", "xb'"]);
  expect(showTexts('\u00e9', 'e\u0301')).toEqual([{ text: "'\\u00E9'" }, { text: "'e\\u0301'" }]);
});
