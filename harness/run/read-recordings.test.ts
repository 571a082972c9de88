import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fresh, ref } from '../contract/labels.js';
import { readRecordings } from './read-recordings.js';
import { searchSubject } from './search-subject.js';
import { inProcess, settingsOf } from './testing/in-process.js';

/** Only a password opens the door, and the desync lies one command further on. */
const GAME = {
  ticks: 30,
  commands: {
    enter: fc.record({ id: fresh('thief') }),
    say: fc.record({ id: ref('thief'), word: fc.string() }),
    loot: fc.nat(3),
  },
  create(peer) {
    const world = { isOpen: false, gold: 0 };
    return {
      apply({ type, args }) {
        if (type === 'say' && args.word === 'open sesame') world.isOpen = true;
        if (type === 'loot' && world.isOpen) world.gold += 1 + peer.localPlayer;
      },
      step() {},
      state: () => world,
    };
  },
};
const LINES = [
  '{"seed":7}',
  '{"tick":3,"type":"enter","args":{"id":"thief#1"}}',
  '{"tick":500,"type":"say","args":{"id":"thief#1","word":"open sesame"}}',
];
const TEXT = `${LINES.join('\n')}\n`;

function recorded(content, members = {}) {
  const loaded = inProcess({ ...GAME, ...members });
  const path = join(dirname(loaded.bundlePath), 'replays', 'match.jsonl');
  mkdirSync(dirname(path));
  writeFileSync(path, content);
  const from = [dirname(path)];
  return {
    read: async () => (await readRecordings(loaded, settingsOf({ from }))).matches,
    search: (changes) => searchSubject(loaded, settingsOf({ from, ...changes })),
  };
}

test('a recording is checked whole, however long it is', async () => {
  const { failures } = await recorded(`${TEXT}{"tick":2000,"type":"loot","args":0}`).search({
    runs: 0,
  });
  expect(failures).toMatchObject([{ path: 'gold', commands: 3, search: { scenario: 0 } }]);
});

test('the search goes on from its moments', async () => {
  const { search } = recorded(TEXT);
  expect((await search({ explore: 0 })).failures).toEqual([]);
  expect((await search({ explore: 300, from: [] })).failures).toEqual([]);
  expect((await search({ explore: 300 })).failures).toMatchObject([{ path: 'gold', commands: 3 }]);
});

test.each([
  ['CRLF and blank lines', `\r\n${LINES.join('\r\n\r\n')}`],
  ['a byte-order mark', `\ufeff${TEXT}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['comment lines', `# exported by the server\n${TEXT}// the end`],
  [
    'its entries in an array',
    JSON.stringify(
      LINES.map((line) => JSON.parse(line)),
      null,
      2,
    ),
  ],
  ['an array that ends in a comma', `[${LINES.join(',\r\n')},]`],
  ['further keys', TEXT.replaceAll('{"tick"', '{"sentAt":"12:00","tick"')],
  ["the game's own ids", TEXT.replaceAll('thief#1', '1')],
])('a recording with %s reads like a clean one', async (_, content) => {
  expect(await recorded(content).read()).toEqual(await recorded(TEXT).read());
});

test("a session's case keeps its peers", async () => {
  const commands = [{ tick: 1, type: 'loot', args: 0, peer: 3 }];
  const stored = { format: 3, subject: 'game.js', property: 'hash-equality', expect: 'pass' };
  const text = JSON.stringify({
    ...stored,
    differences: [],
    seed: 1,
    ticks: 2,
    peers: 4,
    commands,
  });
  const { read } = recorded(text, { session: { peers: [2, 4] } });
  expect(await read()).toMatchObject([{ peers: 4, commands }]);
});

test('ticks may count from 0', async () => {
  const [{ commands }] = await recorded(TEXT.replace('"tick":3', '"tick":0')).read();
  expect(commands.map(({ tick }) => tick)).toEqual([1, 501]);
});

test.each([
  [`${TEXT}{"tick":600,`, /match\.jsonl:4: is not a line of JSON/],
  [`${TEXT}\n{"type":"loot","args":1}`, /match\.jsonl:5: tick is missing/],
  [`${TEXT}{"tick":2,"type":"loot","args":1}`, /:4: tick 2 comes after tick 500/],
  [`${TEXT}{"tick":600,"type":"steal"}`, /:4: .*steal, on tick 600, is not among/],
  [TEXT.replace('"word"', '"text"'), /:3: .*has the key text/],
  [TEXT.replace(`${LINES[1]}\n`, ''), /:2: .*names thief#1, which no earlier command makes/],
  [`[\n${LINES.join(',\n')},\n{"type":"loot"}]`, /match\.jsonl:5: tick is missing/],
  [`[\n${LINES.join('\n')}]`, /match\.jsonl:3: is not a JSON array/],
  ['{"seed":-1}', /:1: seed: /],
  ['\n', /holds no command/],
])('a bad line is refused with its file, line and cause (%#)', async (content, message) => {
  await expect(recorded(content).read()).rejects.toThrow(message);
});

test('so is a missing setup, and a command that is not legal', async () => {
  await expect(recorded(TEXT, { setup: fc.nat() }).read()).rejects.toThrow(
    /:1: the subject has a setup/,
  );
  const legalCommands = () => [{ type: 'enter', args: { id: 'thief#1' } }];
  await expect(recorded(TEXT, { legalCommands }).read()).rejects.toThrow(
    /:3: .*say, on tick 500, is not among the legal/,
  );
});
