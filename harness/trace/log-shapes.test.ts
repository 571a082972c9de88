import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeTraces } from './describe-traces.js';
import { comparer } from './testing/comparer.js';

const compare = comparer();

/** Ticks 50 to 57 as one peer saw them. From `desyncAt` on, unit 31 has lost a point. */
function match(peer, desyncAt = Infinity) {
  return Array.from({ length: 8 }, (_, index) => {
    const tick = 50 + index;
    const hp = 900 - tick - Number(tick >= desyncAt);
    const hash = Math.imul(hp * 977 + tick, 0x9e3779b1) >>> 0;
    const units = [
      { id: 12, hp: 40 },
      { id: 31, hp },
      { id: 45, hp: 7 },
    ];
    const time = `09:15:0${peer}.${100 + index * 33 + peer}`;
    const hex = hash.toString(16).padStart(8, '0');
    return { tick, hp, hash, hex, units, time, ping: 20 + peer * 7 + index, peer };
  });
}

const lines =
  (write, head = '', foot = '') =>
  (ticks) =>
    `${head}${ticks.flatMap(write).join('\n')}\n${foot}`;
const json = (make) => lines((t) => JSON.stringify(make(t)));
const perUnit = (write, head) => lines((t) => t.units.map((unit) => write(t, unit)), head);
const record = (t) => ({ frameNo: t.tick, stateHash: t.hex, ts: t.time, hp: t.hp });

/** Each is a name, a writer, and the path that it can name. */
// biome-ignore format: one shape a line
const SHAPES = [
  ['JSON with other keys', json(record), 'hp'],
  ['JSON with a tick in quotes', json((t) => ({ Turn: `${t.tick}`, CRC32: t.hash, rtt: t.ping })), null],
  ['JSON with short keys', json((t) => ({ f: t.tick, h: t.hash, t: t.time })), null],
  ['JSON with no hash', json((t) => ({ step: t.tick, time: t.time, state: { units: t.units } })), 'units[id=31].hp'],
  ['JSON with state beside the hash', json((t) => ({ sim_frame: t.tick, checksum: t.hash, units: t.units })), 'units[id=31].hp'],
  ['format 1 with further keys', json((t) => ({ format: 1, tick: t.tick, hash: t.hash, state: { hp: t.hp }, queue: t.peer })), 'hp'],
  ['JSON with a hash for each part', json((t) => ({ frame: t.tick, mapCrc: 5, unitsCrc: t.hash })), 'unitsCrc'],
  ['JSON from a logger', json((t) => ({ level: 'info', timestamp: t.time, fields: record(t) })), 'hp'],
  ['JSON around a message', json((t) => ({ time: t.time, msg: `frame ${t.tick} crc ${t.hex}` })), null],
  ['JSON among events', lines((t) => [record(t), { frameNo: t.tick, event: 'key' }, { ts: t.time, event: `peer ${t.peer}` }].map((one) => JSON.stringify(one)), '{"build":7}\n'), 'hp'],
  ['JSON among text', lines((t) => [JSON.stringify(record(t)), `ping ${t.ping}`], 'Starting\n'), 'hp'],
  ['JSON after a prefix', lines((t) => `${t.time} INFO sync: ${JSON.stringify(record(t))}`), 'hp'],
  ['JSON state after text', lines((t) => `tick ${t.tick} hash ${t.hex} ${JSON.stringify({ units: t.units })}`), 'hp'],
  ['JSON for each entity', perUnit((t, unit) => JSON.stringify({ tick: t.tick, ...unit })), 'entities[id=31].hp'],
  ['an array on one line', (ticks) => JSON.stringify(ticks.map(record)), 'hp'],
  ['an indented array', (ticks) => JSON.stringify(ticks.map(record), null, 2), 'hp'],
  ['an array left open', lines((t) => `${JSON.stringify(record(t))},`, '[\n'), 'hp'],
  ['an array in an object', (ticks) => JSON.stringify({ peer: ticks[0].peer, ticks: 8, frames: ticks.map(record) }, null, 1), 'hp'],
  ['indented objects', lines((t) => JSON.stringify(record(t), null, 2)), 'hp'],
  ['CSV', lines((t) => `${t.time},${t.tick},${t.hash},${t.hp},${t.ping}`, 'Time,Frame #,Checksum,hp,Ping (ms)\n'), 'hp'],
  ['CSV with quotes', lines((t) => `"${t.tick}","a, ""b""\nc","${t.hp}"`, '"tick","note","hp"\n'), 'hp'],
  ['CSV with a title, units and a total', lines((t) => `${t.tick};${t.hex};${t.hp},5`, 'Sync log 2\n\nTurn;CRC;hp\n;;points\n', 'Total;8\n'), 'hp'],
  ['CSV with its header in a comment', lines((t) => `${t.tick}, ${t.hp}`, '# frame, hp\n'), 'hp'],
  ['CSV with no header', lines((t) => `${t.tick},${t.hex}`), null],
  ['CSV with turns of many frames', lines((t) => `${t.tick >> 2},${t.tick},${t.hash}`, 'turn,frame,crc\n'), null],
  ['TSV', lines((t) => `${t.tick}\t0x${t.hex}\t${t.hp}`, 'step\tdigest\thp\n'), 'hp'],
  ['aligned columns', lines((t) => `  ${t.tick}   ${t.hex}  ${t.hp}`, 'FRAME  CHECKSUM   hp\n-----  --------  ---\n'), 'hp'],
  ['columns between bars', lines((t) => `| ${t.tick} | ${t.hex} | ${t.hp} |`, '| tick | crc | hp |\n|---|---|---|\n'), 'hp'],
  ['a time, a tick and a hash', lines((t) => `[${t.time}] ${t.tick} ${t.hex}`), null],
  ['rows with the hash of the tick', perUnit((t, u) => `${t.tick},${t.hash},${u.id},${u.hp}`, 'frame,crc,unit_id,hp\n'), 'entities[unit_id=31].hp'],
  ['rows with a hash each', perUnit((t, u) => `${t.tick},${u.id},${u.hp * 31}`, 'frame,actor,crc\n'), 'entities[actor=31].hash'],
  ['rows for each part', lines((t) => [`${t.tick},map,5`, `${t.tick},army,${t.hash}`], 'tick,part,hash\n'), 'entities[part=army].hash'],
  ['rows with an id for each kind', lines((t) => [`${t.tick},tree,1,5`, `${t.tick},tank,1,${t.hp}`], 'tick,kind,id,hp\n'), 'entities[id=1,kind=tank].hp'],
  ['key=value', lines((t) => `ts=2031-04-05T${t.time}Z level=info tick=${t.tick} hash=${t.hex} hp=${t.hp} took=${t.ping}ms`), 'hp'],
  ['an engine log', lines((t) => `[2031.04.05-09.15.0${t.peer}:123][${t.ping}]LogSync: Display: Frame: ${t.tick}, Checksum: 0x${t.hex}`, 'LogInit: map hash 77\n'), null],
  ['a system log', lines((t) => `Apr  5 ${t.time} pc${t.peer} game[40${t.peer}]: sync.cpp:12 Turn #${t.tick} state hash = ${t.hex}`), null],
  ['text that is mostly numbers', lines((t) => `[${t.time}] frame ${t.tick} crc 0x${t.hex}`), null],
  ['CSV with carriage returns alone', (ticks) => lines((t) => `${t.tick},${t.hp}`, 'tick,hp\n')(ticks).replaceAll('\n', '\r'), 'hp'],
  ['a vector with no brackets', lines((t) => `Frame ${t.tick} Entity 5 Pos 1.5 ${t.hp}.5 Ammo 3`), 'Pos'],
  ['a hash in base 64', lines((t) => `frame,${t.tick},digest,${btoa(t.hex)}`), null],
  ['a sentence', lines((t) => `${t.time} Checksum for frame ${t.tick} is ${t.hash}.`), null],
  ['a hash with no name', lines((t) => `${t.time} Frame ${t.tick}: ${t.hex.toUpperCase()}`), null],
  ['a tick with no name', lines((t) => `[${t.time}] [0000${t.tick}] crc=${t.hex}`), null],
  ['seconds since the start', lines((t) => `[  ${t.peer}.${t.ping}] tick ${t.tick} | crc32 ${t.hex} | pos=(${t.hp}.5, -2)`), 'pos'],
  ['colours', lines((t) => `\u001b[32mINFO\u001b[0m frame\u001b[2m=\u001b[0m${t.tick} crc=${t.hash}`), null],
  ['a Python dict', lines((t) => `{'frame': ${t.tick}, 'crc': '${t.hex}', 'hp': ${t.hp}}`), 'hp'],
  ['a hash on the next line', lines((t) => [`--- Frame ${t.tick} ---`, `checksum: ${t.hex}`]), null],
  ['entities under a heading', lines((t) => [`${t.time} frame ${t.tick} crc ${t.hex}`, ...t.units.map((u) => `  unit ${u.id}: hp=${u.hp}`)]), expect.stringMatching(/^frame 54 .* > hp$/)],
  ['text for each entity', perUnit((t, u) => `${t.time} tick=${t.tick} entity=${u.id} hp=${u.hp}`), 'hp'],
];

describe.each(SHAPES)('%s', (_, write, path) => {
  test('agrees with an equal log of another peer', async () => {
    const report = await compare(write(match(1)), write(match(2).slice(1)));
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 7 });
  });

  test('names the tick and the path', async () => {
    const report = await compare(write(match(1)), write(match(2, 54)));
    expect(report).toMatchObject({ tick: 54, lastEqualTick: 53, path });
  });

  test('counts the last that a rollback wrote', async () => {
    const rolledBack = [...match(2, 52).slice(0, 5), ...match(2).slice(2)];
    const report = await compare(write(match(1)), write(rolledBack));
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 8 });
  });
});

test.each([
  'CSV',
  'key=value',
  'an indented array',
  'rows with the hash of the tick',
  'JSON for each entity',
  'JSON after a prefix',
])('%s, cut at any of its last bytes, raises no false alarm', async (name) => {
  const text = SHAPES.find((shape) => shape[0] === name)[1](match(1));
  for (let length = text.length - 50; length < text.length; length++) {
    // A log that stops between two rows cannot be told from one whose last entities died.
    if (/[\n}]/.test(text[length - 1]) || text[length] === '\n') continue;
    expect(
      (await compare(text, text.slice(0, length))).verdict,
      text.slice(length - 30, length),
    ).toBe('pass');
  }
});

test('peers may write in other syntaxes, column orders and locales', async () => {
  const english = 'tick,crc,Fuel,alive\n"1,200",255,"1,097.50",true\n';
  expect(
    (await compare(english, 'ALIVE;fuel;Frame;crc\nTRUE;1.097,5;1200;0xFF\n')).statesCompared,
  ).toBe(1);
  expect((await compare(english, '{"frame":1200,"crc":255,"fuel":1097.5}\n')).verdict).toBe('pass');
  expect((await compare(english, 'fuel;Frame;crc\n1097,6;1200;0xFE\n')).path).toBe('Fuel');
});

test('a column that the hash does not cover is a difference, unless it is ignored', async () => {
  const logs = ['tick,hash,gold\n1,7,5\n2,8,5\n', 'tick,hash,gold\n1,7,5\n2,8,6\n'];
  expect(await compare(...logs)).toMatchObject({ tick: 2, path: 'gold', hash: null });
  expect((await compare(...logs, { ignore: ['gold'] })).verdict).toBe('pass');
});

test.each([
  ['tick,hash,seat\n1,7,1\n', 'tick,hash,seat\n1,7,2\n', 'seat'],
  ['{"tick":1,"hash":7,"seat":1}\n', '{"tick":1,"hash":7,"seat":2}\n', 'seat'],
  ['tick,remoteBombs\n1,1\n', 'tick,remoteBombs\n1,2\n', 'remoteBombs'],
  ['tick,hash,mapCrc\n1,7,0e12\n', 'tick,hash,mapCrc\n1,7,0e34\n', 'mapCrc'],
  [
    'tick 1 crc 7a\ninput for tick 1 delay=2\n',
    'tick 1 crc 7a\ninput for tick 1 delay=3\n',
    'delay',
  ],
  [
    '{"turn":1,"crc":7}\n{"turn":2,"crc":8}\n',
    '{"turn":1,"crc":7}\n{"turn":2,"crc":8,"hurt":true}\n',
    'hurt',
  ],
])(
  'what differs under equal hashes counts until the user names it: %j',
  async (first, second, key) => {
    const report = await compare(first, second);
    expect(report).toMatchObject({ verdict: 'fail', path: key });
    expect(describeTraces(report)).toContain('--ignore');
    expect((await compare(first, second, { ignore: [key] })).verdict).not.toBe('fail');
  },
);

describe('entities', () => {
  const log = (hash, ...ids) =>
    JSON.stringify({ tick: 1, hash, state: { units: ids.map((id) => ({ id, hp: id * 10 })) } });

  test('one that is missing is named alone', async () => {
    const { state } = await compare(log(1, 4, 5, 6), log(2, 4, 6));
    expect(state.differences.map(({ path }) => path)).toEqual(['units[id=5]']);
  });

  test.each([
    [1, 1, 'pass', 'same entities in another order'],
    [1, 2, 'fail', 'Only the order of entities differs'],
    [undefined, undefined, 'fail', 'Only the order of entities differs'],
  ])('another order under hashes %s and %s is a %s', async (first, second, verdict, words) => {
    const report = await compare(log(first, 4, 5, 6), log(second, 4, 6, 5));
    expect(report).toMatchObject({ verdict, state: null, order: { path: 'units' } });
    expect(describeTraces(report)).toContain(words);
  });

  test('rows are matched in any spelling, on the columns that both have', async () => {
    const report = await compare(
      'tick,entity,hp\n1,2500,4100\n1,3,-2\n',
      'Tick;ENTITY;HP;Note\n1;2.500;4.100;x\n1;3;(2);y\n',
    );
    expect(report).toMatchObject({ verdict: 'pass', unsharedKeys: ['Note'] });
  });

  test('rows may be sorted by entity', async () => {
    const rows = (hp) => `tick,entity,hp\n1,7,5\n2,7,${hp}\n1,8,5\n2,8,5\n`;
    expect(await compare(rows(5), rows(4))).toMatchObject({
      tick: 2,
      path: 'entities[entity=7].hp',
    });
  });

  test('a last row that is missing is no cut, with or without a line feed', async () => {
    const rows = 'tick,entity,hp\n1,7,5\n1,8,5\n2,7,5';
    expect((await compare(`${rows}\n2,8,5`, rows)).path).toBe('entities[entity=8]');
  });

  test('ids that repeat are no ids', async () => {
    expect((await compare(log(1, 4, 4, 5), log(1, 4, 5, 5))).path).toBe('units.1.id');
  });
});

describe('rollback', () => {
  const log = (entries) =>
    entries.map(([tick, hash]) => `{"tick":${tick},"hash":${hash}}\n`).join('');
  const straight = (from, to) =>
    Array.from({ length: to - from }, (_, at) => [from + at, from + at]);

  test('whatever was predicted, the last line of each tick decides', async () => {
    const depths = fc.array(fc.nat(6), { minLength: 12, maxLength: 12 });
    const played = (rollbacks, hashOf) =>
      rollbacks.flatMap((depth, at) => [
        ...straight(at * 6, at * 6 + 6).map(([tick], index) => [
          tick,
          index < 6 - depth ? hashOf(tick) : -tick - 1,
        ]),
        ...straight(at * 6 + 6 - depth, at * 6 + 6).map(([tick]) => [tick, hashOf(tick)]),
      ]);
    const property = fc.asyncProperty(depths, depths, fc.nat(90), async (first, second, bad) => {
      const report = await compare(
        log(played(first, (tick) => tick)),
        log(played(second, (tick) => (tick < bad ? tick : 1000 + tick))),
      );
      expect(report).toMatchObject({ tick: bad < 72 ? bad : null, ticksCompared: 72 });
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('predictions that an unfinished rollback has not reached are left out', async () => {
    const report = await compare(
      log(straight(0, 5)),
      log([
        [0, 0],
        [1, 9],
        [2, 9],
        [3, 9],
        [1, 1],
      ]),
    );
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 2 });
  });

  test('lines that say they are predictions are left out', async () => {
    const report = await compare(
      'frame,crc\n1,1\n2,2\n',
      'frame,crc,confirmed\n1,1,true\n2,9,false\n',
    );
    expect(report).toMatchObject({ verdict: 'pass', ticksCompared: 1 });
  });

  test('one that goes back past what is held is followed all the same', async () => {
    const heavy = (entries) => log(entries).replaceAll('}', `,"state":"${'x'.repeat(20_000)}"}`);
    const rolledBack = [...straight(0, 10), [10, 99], ...straight(11, 60), ...straight(10, 60)];
    expect((await compare(heavy(straight(0, 60)), heavy(rolledBack))).verdict).toBe('pass');
  });

  test('a second match is not taken for one', async () => {
    const twice = log([...straight(0, 40), ...straight(0, 40)]);
    await expect(compare(twice, twice)).rejects.toThrow(/:41: .*--rollback 40.*another match/);
    expect((await compare(twice, twice, { rollback: 40 })).ticksCompared).toBe(40);
  });
});

test('two keys that could be the tick are not guessed at', async () => {
  const text = 'frame,step,crc\n1,10,5\n2,20,6\n';
  await expect(compare(text, text)).rejects.toThrow(/"frame", "step" could be the tick.*--tick/);
  expect((await compare(text, text, { tick: ['step'] })).overlap.lastTick).toBe(20);
});

test.each([
  ['beat,seal\n1,5\n2,6\n', { tick: ['beat'], hash: ['seal'] }],
  ['1,5,9\n2,6,9\n', { tick: ['1'], hash: ['2'] }],
  ['beat 1 seal 5a5a\nbeat 2 seal 6b6b\n', { tick: ['beat'], hash: ['seal'] }],
])('a log with unusual names is one state until they are given: %j', async (text, options) => {
  const other = text.replace('6', '7');
  expect(describeTraces(await compare(text, other))).toMatch(/traces differ.*one state.*--tick/s);
  expect(await compare(text, other, options)).toMatchObject({ tick: 2, hash: { tick: 2 } });
});

test('rows with no id are a sequence, unless the user says that the last counts', async () => {
  const logs = ['tick,hp\n1,5\n1,6\n2,5\n2,7\n', 'tick,hp\n1,5\n1,6\n2,4\n2,7\n'];
  expect(await compare(...logs)).toMatchObject({ tick: 2, path: 'entities.0.hp' });
  expect((await compare(...logs, { rollback: 1 })).verdict).toBe('pass');
});

test.each([
  ['tick,hash\n1,3.07913E+09\n', {}, ':2: this line has the hash 3.07913E+09, which a spreadsheet'],
  ['tick,fuel\n1,9\n2,9,5\n', {}, ':3: this line has 3 cells, but the table has 2 columns'],
  ['tick,name\n1,a\n2,"b\n3,c\n', {}, ':3: this line opens a brace or a quote'],
  [
    '[\n{"tick":1,"hash":1},\n{"tick":2,"hash":2,\n{"tick":3,"hash":3}\n]\n',
    {},
    ':3: this line opens a brace',
  ],
  ['tick,hash\n1,2\n', { hash: ['crc'] }, '"crc", which --hash names'],
])('a mistake is named: %j', async (text, options, message) => {
  await expect(compare(text, text, options)).rejects.toThrow(message);
});
