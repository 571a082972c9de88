import { describe, expect, test } from 'vitest';
import { describeTraces } from './describe-traces.js';
import { comparer } from './testing/comparer.js';

const compare = comparer();

const TICKS = [78, 79, 80, 81, 82];
const eachTick = (write) => (peer, n) => TICKS.map((tick) => write(tick, n, peer)).join('\n');
const eachUnit = (write) => [3, 14, 15].map(write).join('\n');
const clock = (peer, tick) => `10:0${peer}:${tick - 60}`;

/** Each writes a peer's log, and takes every number of the game's state from `n`. */
// biome-ignore format: one dump a line
const DUMPS = {
  'nested fields, of which one is a frame': eachTick((t, n) => `Frame ${t}\n${eachUnit((id) => `  Tank ${id}\n    frame: ${n(t)}\n    time: ${n(t)}\n    cell: ${n(t)},${n(t)}`)}\n  mapChecksum: ${n(t)}`),
  'blocks with several hashes': (peer, n) => `begin {"host":"pc${peer}"}\n${eachTick((t) => `step ${t} 100\norder 1 {"x":${n(t)}}\ndone\n${t % 2 ? 'crc-fast' : 'crc'} ab${n(t)}`)(peer, n)}`,
  'numbered draws with stacks': eachTick((t, n) => eachUnit((id) => `${t * 20 + id} Tick:${t} Hash:${n(t)} 'ox${n(t)}'\n  at Herd.Move () [0x${n(t)}]`)),
  'tagged rows in hexadecimal': eachTick((t, n, peer) => `[2031-01-0${peer} ${clock(peer, t)}] sync: 00${t.toString(16)}; ${n(t)}${t % 2 ? `\n[2031-01-0${peer} ${clock(peer, t)}] act: 00${t.toString(16)}; ${n(t)}` : ''}`),
  'a tick in every stamp': eachTick((t, n, peer) => `[t=${clock(peer, t)}.250][f=0000${t}] roll ${n(t)}\n[t=${clock(peer, t)}.251][f=0000${t}] hit for ${n(t)}`),
  'stamped lines under a heading': eachTick((t, n, peer) => `${clock(peer, t)} turn ${t} fps=${peer}\n${clock(peer, t)}   gold ${n(t)}\n${clock(peer, t)} peer ${peer} is slow\n   at Net.wait:${peer}\n${clock(peer, t)} unit 4 hp=${n(t)}`),
  'nothing but stamped lines': eachTick((t, n, peer) => `[${clock(peer, t)}] Frame ${t}\n[${clock(peer, t)}] gold ${n(t)}`),
  'a hash for each index': (peer, n) => `Player ${peer}\n${eachTick((t) => `CRC[${t}]=0ab${n(t)}`)(peer, n)}`,
  'a list with a last dump': (_, n) => JSON.stringify({ frames: TICKS.map((frame) => ({ frame, crc: n(frame) })), last: { gold: n(82) } }),
  'one state under a title': (peer, n) => `Dumped on 2031-01-0${peer} 10:00:00 by pc${peer}\nox 1\n hp ${n(0)}`,
  'a tick under its lines': (peer, n) => `Peer ${peer} starts\n${eachTick((t) => `${eachUnit((id) => `ox ${id} hp ${n(t)}`)}\nend of frame ${t} crc ab${n(t)}`)(peer, n)}`,
  'tags': eachTick((t, n) => `<sync frame="${t}">\n${eachUnit((id) => ` <unit id="${id}" hp="${n(t)}"/>`)}\n</sync>`),
  'a small table under each heading': eachTick((t, n) => `== Tick ${t} ==\nid step hp\n${eachUnit((id) => `${id} ${n(t)} ${n(t)}`)}`),
  'JSON under each heading': eachTick((t, n) => `Tick ${t}:\n${JSON.stringify({ gold: n(t), units: [{ hp: n(t) }] }, null, 1)}`),
  'events on some ticks': (_, n) => [3, 4, 9, 9, 20].map((t) => `(${t}) gameTime ${t}: spawn at ${n(t)}`).join('\n'),
  'one tick after a preamble': (peer, n) => `Player: number ${peer} (OS 1${peer})\nSync report for frame 7\nRandom: ${n(7)}\n${eachUnit((id) => `\t${id} ox Body (${n(7)})\n\t\tHP: ${n(7)}`)}`,
  'one state with its turn in the middle': (_, n) => `gold: ${n(7)}\n${eachUnit((id) => `ox ${id} at ${n(7)}`)}\nturn: 7\nwood: ${n(7)}\nox 20 at ${n(7)}`,
  'one state with frames of its units': (peer, n) => `# written by peer ${peer}\nunits:\n${eachUnit((id) => `  - id: ${id}\n    frame: ${n(0)}`)}`,
  'one state in sections': (_, n) => eachUnit((id) => `[Ox${id}]\nhp=${n(0)}\nplace=10:20:${n(0) % 50 + 10}`),
  'one state, all stamped': (peer, n) => eachUnit((id) => `[${clock(peer, 70 + id)}] unit ${id} hp ${n(0)}`),
  'one state as bytes': (_, n) => eachUnit((id) => `00000${id}0: 0e${n(0)} ${n(0)}f 00ff`),
  'one state as JSON': (_, n) => JSON.stringify({ gold: n(0), units: [3, 4].map((id) => ({ id, frame: n(0) })) }, null, 2),
  'one state as a table': (_, n) => `id,hp\n${eachUnit((id) => `${id},${n(0)}`)}`,
};

describe.each(Object.entries(DUMPS))('%s', (_, write) => {
  /** The log, with the number at one place changed, and the tick of each place. */
  function written(peer, changed) {
    const ticks = [];
    const n = (tick) => 100 + 7 * ticks.push(tick) + Number(ticks.length - 1 === changed);
    return { text: `${write(peer, n)}\n`, ticks };
  }
  const host = written(1);

  test("agrees with another peer's", async () => {
    expect((await compare(host.text, written(2).text)).verdict).toBe('pass');
  });

  test('any number that differs is shown, on its tick', async () => {
    for (const [place, tick] of host.ticks.entries()) {
      const report = await compare(host.text, written(2, place).text);
      expect(report, `number ${place}`).toMatchObject({ verdict: 'fail', tick });
    }
  });
});

test.each([
  ['a 1\n  b 2\n    c: 3\n  d 4\n    e: 5\n', 'a 1 > d 4 > e'],
  ['Units:\nid: 7\nhp: 4\nid: 8\nhp: 5\n', 'Units > id: 8 > hp'],
  ['[Ox]\nhp=4\n[Elk]\nhp=5\n', '[Elk] > hp'],
  ['Elk\n{\nlegs {\nn = 4\n}\nhp = 5\n}\n', 'Elk > hp'],
  ['move ox3,legs4,hp5\n', 'hp'],
])('a line is shown under its headings: %j', async (text, path) => {
  expect((await compare(text, text.replace('5', '6'))).path).toBe(path);
});

test('an entity that one dump lacks is shown alone', async () => {
  const dump = (...ids) => ids.map((id) => `unit ${id}\n  hp ${id}0\n`).join('');
  const { state } = await compare(dump(1, 2, 3, 4), dump(1, 3, 4));
  expect(state.differences).toMatchObject([
    { values: [{ text: 'unit 2' }, { text: '(missing)' }] },
  ]);
});

test.each([
  ['a last line', 'a 1\nb 2\n', 'a 1\n'],
  ['a last digit', 'a 1\nb 25\n', 'a 1\nb 2'],
  ['the order', 'tick 1 crc 7\n a 1\n b 2\n', 'tick 1 crc 7\n b 2\n a 1\n'],
  ['the nesting', 'a\n b\n c\n', 'a\n b\n  c\n'],
  ['a sign', 'a < 1\n', 'a > 1\n'],
  ['a pair that looks like a decimal', 'cell 12,17\n', 'cell 12,170\n'],
  [
    'a hash above the first tick',
    'map hash 7a\ntick 1 a\ntick 2 a\n',
    'map hash 7b\ntick 1 a\ntick 2 a\n',
  ],
  ['a value beside a machine key', 'tick 1 fps 60,hp=5\n', 'tick 1 fps 60,hp=6\n'],
  ['a value after a label', 'tick 1 Host: hp=5\n', 'tick 1 Host: hp=6\n'],
  ['one of two equal hashes of rows', 'tick,id,crc\n1,1,5\n1,2,5\n', 'tick,id,crc\n1,1,5\n1,2,6\n'],
  ['a drawn map', '#  # #\n', '# #  #\n'],
  ['an event', 'tick 1 a\ntick 2 a\ntick 5 a\ntick 9 a\n', 'tick 1 a\ntick 2 a\ntick 9 a\n'],
  [
    'the first of two draws',
    'tick 1 crc 5\ntick 2 crc 6\ntick 2 crc 8\n',
    'tick 1 crc 5\ntick 2 crc 7\ntick 2 crc 8\n',
  ],
])('%s is a difference', async (_, first, second) => {
  expect((await compare(first, second)).verdict).toBe('fail');
});

test.each([
  ['tabs and spaces', 'a\n\tb:  1\n', 'a\n    b: 1\n'],
  [
    'a chat',
    '10:00:01 sync: 0f; 7\n10:00:01 msg: 0f; hi\n10:00:02 sync: 10; 8\n10:00:03 sync: 11; 9\n',
    '10:00:01 sync: 0f; 7\n10:00:02 sync: 10; 8\n10:00:03 sync: 11; 9\n',
  ],
  ['a folded zero', 'x: -0.0\n', 'x: 0.0\n'],
  ['a footer', 'tick 1 a\ntick 2 a\ntick 3 a\nThe end\n', 'tick 1 a\ntick 2 a\nThe end\n'],
  [
    'a start in the middle of a tick',
    'tick 1 a 1\ntick 1 a 2\ntick 2 a 3\ntick 2 a 4\ntick 3 a 5\ntick 3 a 6\ntick 4 a 7\ntick 4 a 8\n',
    'tick 2 a 4\ntick 3 a 5\ntick 3 a 6\ntick 4 a 7\ntick 4 a 8\n',
  ],
  ['hexadecimal with no letter yet', 'tick 0f a\ntick 10 b\ntick 11 c\n', 'tick 10 b\ntick 11 c\n'],
])('%s is no difference', async (_, first, second) => {
  expect((await compare(first, second)).verdict).toBe('pass');
});

test.each(['net  |10:0#:01: ', '0#:12.500 ', '#2.500: ', '[#25ms] ', '3/#/2031 1:0#:01 PM '])(
  '%j is a time stamp',
  async (stamp) => {
    const log = (peer) => `${stamp}tick 1 crc 7a\n${stamp}hello #\n`.replaceAll('#', peer);
    expect((await compare(log(1), log(2))).verdict).toBe('pass');
  },
);

test('ticks are found under a long preamble', async () => {
  const log = (peer) =>
    `${`Loading a texture for peer ${peer}\n`.repeat(5000)}tick 1 a\ntick 2 a\n`;
  expect(await compare(log(1), log(2))).toMatchObject({ verdict: 'pass', ticksCompared: 2 });
});

test('an ignored word takes its line along, and what is under it', async () => {
  const log = (x) => `tick 1 crc 7a\n  Camera:\n    x ${x}\n  gold 5 lag ${x}\n`;
  expect((await compare(log(1), log(2), { ignore: ['camera'] })).path).toMatch(/lag$/);
  const report = await compare(log(1), log(2), { ignore: ['camera', 'lag'] });
  expect(describeTraces(report)).toMatch(/agree.*Not compared: lag/s);
  expect((await compare(log(1), log(2), { state: ['gold'] })).verdict).toBe('pass');
});
