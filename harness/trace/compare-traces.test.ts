import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { InputError } from '../plumbing/input-error.js';
import { compareTraces } from './compare-traces.js';
import { describeTraces } from './describe-traces.js';
import { traceLineSchema } from './trace-line.js';

const folder = mkdtempSync(join(tmpdir(), 'lockcheck tracé '));
const paths = [join(folder, 'a.jsonl'), join(folder, 'b.jsonl')];
afterAll(() => rmSync(folder, { recursive: true }));

function compare(first, second, exact = false) {
  writeFileSync(paths[0], first);
  writeFileSync(paths[1], second);
  return compareTraces(paths, { exact });
}

const line = (tick, hash = tick, state = undefined) =>
  `{"tick":${tick},"hash":${hash}${state === undefined ? '' : `,"state":${state}`}}\n`;
const trace = (...ticks) => ticks.map((tick) => line(tick)).join('');

describe('hashes', () => {
  test.each([
    ['18446744073709551615', '18446744073709551614'],
    ['9007199254740993', '9007199254740992'],
    ['"abc"', '"abd"'],
    ['"q1w="', '"Q1W="'],
    ['"10"', '16'],
    ['-1', '8589934591'],
    ['17', '"00000010"'],
    ['0.5', '0.25'],
  ])('%s differs from %s', async (first, second) => {
    const report = await compare(line(7, first), line(7, second));
    expect(report).toMatchObject({ verdict: 'fail', tick: 7, path: null });
    expect(report.hash.values).toEqual([first, second].map((hash) => hash.replaceAll('"', '')));
  });

  test.each([
    ['18446744073709551615', '"18446744073709551615"'],
    ['18446744073709551615', '"0xffffffffffffffff"'],
    ['18446744073709551615', '-1'],
    ['-2', '4294967294'],
    ['"0x00AB"', '"ab"'],
    ['171', '"ab"'],
    ['16', '"00000010"'],
    ['12', '12.0'],
    ['12638153115695167455', '12638153115695167455.0'],
  ])('%s is %s', async (first, second) => {
    expect((await compare(line(0, first), line(0, second))).verdict).toBe('pass');
  });
});

describe('state', () => {
  test('a difference that the hash notices later has both ticks', async () => {
    const report = await compare(
      trace(1) + line(2, 2, '{"units":[{"hp":3}]}') + line(3, 30),
      trace(1) + line(2, 2, '{"units":[{"hp":4}]}') + line(3, 31),
    );
    expect(report).toMatchObject({ tick: 2, lastEqualTick: 1, path: 'units.0.hp' });
    expect(report.hash).toMatchObject({ tick: 3, isStateEqual: false });
  });

  test('a difference that the hash never notices is one all the same', async () => {
    const report = await compare(line(0, 0, '[1]'), line(0, 0, '[2]'));
    expect(report.verdict).toBe('fail');
    expect(describeTraces(report)).toContain('hashes never differ');
  });

  test('hashes that differ over equal state are called that', async () => {
    const report = await compare(line(0, 1, '{"a":1,"b":2}'), line(0, 2, '{"b":2,"a":1}'));
    expect(describeTraces(report)).toContain('state is equal on that tick');
  });

  test('state on one side only, or null, is not compared', async () => {
    const report = await compare(line(0, 0, '1') + line(1, 1, '1'), line(0) + line(1, 1, 'null'));
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 2, statesCompared: 0 });
  });

  test.each([
    ['0', '-0.0'],
    ['0', '1e-310'],
    ['{"$f32":0}', '{"$f32":1e-40}'],
    ['{"$f32":"0x7fc00000"}', '{"$f32":"0xffc00001"}'],
  ])('%s and %s differ only when exact', async (first, second) => {
    const traces = [line(0, 0, first), line(0, 0, second)];
    expect((await compare(...traces)).verdict).toBe('pass');
    expect((await compare(...traces, true)).verdict).toBe('fail');
  });

  test("a user's text cannot reach the terminal as an escape or a new line", async () => {
    const state = (value) => `{"\\u001b[2J\\n::error::x":${value}}`;
    const text = describeTraces(await compare(line(0, 0, state(1)), line(0, 0, state(2))));
    expect(text).toContain('\\u001b[2J\\n::error::x');
  });
});

describe('overlap', () => {
  test('other starts, ends and intervals are compared on shared ticks', async () => {
    const report = await compare(trace(0, 2, 4, 6, 8, 10, 12), trace(3, 6, 9, 12, 15));
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 2 });
    const text = describeTraces(report);
    expect(text).toContain('where they overlap: 2 ticks, 6 to 12');
    expect(text).toContain('5 ticks that the other trace lacks');
  });

  test.each([
    [trace(0, 2), trace(1, 3)],
    [trace(0, 1), trace(5)],
    ['', trace(0)],
    ['\n', ''],
  ])('with no shared tick nothing passes', async (first, second) => {
    expect((await compare(first, second)).verdict).toBe('inconclusive');
  });
});

describe('files as they are really written', () => {
  const clean = line(1, 1, '{"name":"é"}') + trace(2, 3);
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\ufeff${clean}`],
    ['UTF-16, from a Windows shell', utf16(clean.replaceAll('\n', '\r\n'))],
    ['big-endian UTF-16', utf16(clean).swap16()],
    [
      'UTF-16 with characters across reads',
      utf16(`{"pad":"x${'😀'.repeat(40_000)}",${clean.slice(1)}`),
    ],
    ['Latin-1', Buffer.from(clean, 'latin1')],
    ['other key order', clean.replace('"tick":2,"hash":2', '"hash":2,"tick":2')],
    ['blank lines', `\n${clean.replaceAll('\n', '\n \t\n')}`],
    ['no last line feed', clean.trimEnd()],
    ['further keys', clean.replaceAll('{"tick"', '{ "time": 0.5, "format": 1, "tick"')],
    ['a tick written twice', trace(1) + clean + trace(3)],
    ['zeros after a crash', `${clean}\0\0\0\0`],
  ])('%s', async (_, text) => {
    const report = await compare(clean, text);
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 3, statesCompared: 1 });
  });

  test('damaged UTF-16 is refused, not mended', async () => {
    await expect(compare(clean, utf16(line(1, '"\ud800"')))).rejects.toThrow('not UTF-16');
  });

  test('a last line cut at any byte is left out, and the report says so', async () => {
    const state = '{"é€":[-1.5e-7,true,null,"\\u00e9\\n",NaN,-Infinity]}';
    const last = Buffer.from(line(4, '18446744073709551615', state).trimEnd());
    for (let length = 1; length < last.length; length++) {
      const cut = Buffer.concat([Buffer.from(clean), last.subarray(0, length)]);
      const report = await compare(clean + last, cut);
      expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 3 });
      expect(describeTraces(report)).toContain('line 4, the last, which is cut short');
    }
  });

  test('lines longer than a read, and many of them', async () => {
    const long = (last) => line(9000, 0, `{"pad":"${'é'.repeat(200_000)}","last":${last}}`);
    const many = trace(...Array.from({ length: 9000 }, (_, tick) => tick));
    const report = await compare(many + long(1), many + long(2));
    expect(report).toMatchObject({ ticksCompared: 9001, tick: 9000, path: 'last' });
  });
});

describe('mistakes', () => {
  test.each([
    ['{"tick":2,"hash":1,}', 'is not JSON'],
    ['{"tick":2,\n', 'one whole JSON object on each line'],
    [line('"two"'), '"tick" must be a whole number'],
    [line(2.5), '"tick" must be a whole number'],
    [line(2, 'true'), '"hash" must be a finite number or a string'],
    [line(2, '""'), '"hash" must not be empty'],
    ['{"format":2,"t":2}\n', 'has format 2, but this lockcheck reads format 1'],
  ])('%s', async (text, cause) => {
    const second = Buffer.concat([Buffer.from(`${trace(1)}\n`), Buffer.from(text)]);
    const error = await compare(trace(1), second).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`${paths[1]}:3: `);
    expect(error.message).toContain(cause);
  });

  test('a mispredicted tick that a rollback corrects is not reported as a desync', async () => {
    const rolledBack = trace(1) + line(2, 99) + trace(3, 4, 2, 3, 4);
    expect((await compare(trace(1, 2, 3, 4), rolledBack)).verdict).toBe('pass');
  });

  test('a difference before a mistake is named too', async () => {
    await expect(
      compare(trace(1, 2, 3), `${trace(1)}${line(2, 99)}{"tick":3,,}\n`),
    ).rejects.toThrow(/:3: .*Up to there, the traces first differ at tick 2/);
  });

  test.each([join(folder, 'missing'), folder])('%s cannot be read', async (path) => {
    const error = await compareTraces([path, path], { exact: false }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`${path}: cannot be read`);
  });
});

test('the schema of a line can be published', () => {
  expect(z.toJSONSchema(traceLineSchema).required).toEqual(['tick', 'hash']);
});
