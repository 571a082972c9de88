import { expect, it } from 'vitest';
import * as z from 'zod';
import { settingsForBatch, settingsSchema } from './table.js';

const environmentSettingsSchema = settingsSchema(z);

it('accepts the settings of every batch, and any part of them', () => {
  for (let batch = 0; batch < 10; batch++) {
    const settings = settingsForBatch(batch);
    expect(environmentSettingsSchema.parse(settings)).toEqual(settings);
  }
  expect(environmentSettingsSchema.parse({})).toEqual({});
});

it('moves on to another language as the game uses the locale, and changes nothing else', () => {
  const all = [0, 1, 2, 3, 4].map((uses) => settingsForBatch(0, uses));
  expect(all.map(({ language }) => language.slice(0, 2)).join()).toBe('de,zh,fr,ja,es');
  expect(new Set(all.map(({ timezone }) => timezone)).size).toBe(1);
});

it.each([
  ['locale', 'da_DK'],
  ['locale', 'zz-ZZ'],
  ['timezone', 'Europe/Atlantis'],
  ['timezone', '+01:00'],
  ['clockRate', 0],
  ['clockOffsetMs', 1e13],
])('refuses the %s %s', (key, value) => {
  const { error } = environmentSettingsSchema.safeParse({ [key]: value });
  expect(error.issues.map(({ path }) => path)).toEqual([[key]]);
});
