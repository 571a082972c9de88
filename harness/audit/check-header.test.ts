import { expect, test } from 'vitest';
import { checkHeader, describeHeaderCheck } from './check-header.js';

const LISTING = {
  snapshot: {
    shared: {},
    ship: { FHull: ['Plates', 'Leak', 'Paint'], FSail: ['Angle'], FCrew: ['Hands'] },
    seaMine: { FFuse: ['TimeLeft'] },
  },
  hash: { ship: { FHull: ['Leak', 'Plates'] } },
  snapshotTags: ['FSinkingTag', 'FDockedTag'],
  hashTags: ['FSinkingTag'],
};

const HEADER = String.raw`#pragma once
#include "Engine/Absent.h"
#define SEA_EACH_SNAPSHOT_SHIP_FRAGMENT(X) \
  X(FHull, Plates, Leak, Paint) \
  X(FSail, Angle) \
  X(FCrew, Hands)
#define SEA_EACH_SNAPSHOT_SEAMINE_FRAGMENT(X) X(FFuse, TimeLeft)
#define SEA_EACH_SNAPSHOT_FRAGMENT(X) \
  SEA_EACH_SNAPSHOT_SHIP_FRAGMENT(X) SEA_EACH_SNAPSHOT_SEAMINE_FRAGMENT(X)
#define SEA_EACH_SNAPSHOT_TAG(X) X(FSinkingTag, FDockedTag)
#define SEA_EACH_SNAPSHOT_EXCLUDED_FRAGMENT(X) X(FWake, "drawn only (see // above)")
#define SEA_EACH_HASH_SHIP_FRAGMENT(X) X(FHull, Leak, Plates)
#define SEA_EACH_HASH_TAG(X) X(FSinkingTag)
template <class T> void Save(T& Ship) { SEA_EACH_SNAPSHOT_FRAGMENT(SAVE_ROW) }
`;

const check = (header) => checkHeader(LISTING, 'rows.h', header);

test.each([
  ['as it is', HEADER],
  ['with CRLF', HEADER.replaceAll('\n', '\r\n')],
  ['with a row on several lines', HEADER.replace('Plates, Leak,', 'Plates, \\ \n\tLeak ,')],
  ['with comments', HEADER.replace('X(FSail', '/* X(FOar, Length),\n once */ X(FSail')],
  ['with a macro in a comment', `// #define SEA_EACH_HASH_TAG(X) \\\n X(FOld)\n${HEADER}`],
  [
    'with a macro under #if 0',
    `#if 0\n#define SEA_EACH_HASH_TAG(X) X(FOld)\n#else\n${HEADER}#endif`,
  ],
  ['with a call for each tag', HEADER.replace('FSinkingTag, ', 'FSinkingTag) X(')],
  [
    'with shared rows',
    `#define RIG(X) X(FSail, Angle)\n${HEADER.replace('X(FSail, Angle)', 'RIG(X)')}`,
  ],
  ['with shared fields', `#define WEAR Leak, Paint\n${HEADER.replace('Leak, Paint', 'WEAR')}`],
])('a header agrees %s', (_, header) => {
  expect(check(header)).toMatchObject({ rowsCompared: 5, differences: [] });
});

// biome-ignore format: one change a line
test.each([
  [', Paint', '', ':4: SEA_EACH_SNAPSHOT_SHIP_FRAGMENT: field FHull.Paint is missing from the header'],
  ['Angle', 'Angle, Reef', ':5: SEA_EACH_SNAPSHOT_SHIP_FRAGMENT: field FSail.Reef is missing from the registry'],
  ['Plates, Leak, Paint', 'Paint, Plates, Leak', 'field FHull.Paint is out of order: first in the header, after FHull.Leak in the registry'],
  ['Leak, Plates', 'Plates, Leak', 'HASH_SHIP_FRAGMENT: field FHull.Leak is out of order'],
  ['Hands', 'Hands, Hands', 'field FCrew.Hands is in the header twice'],
  ['X(FSail, Angle)', '', 'fragment FSail is missing from the header'],
  ['TimeLeft)', 'TimeLeft) X(FChain, Links)', 'fragment FChain is missing from the registry'],
  [/(X\(FSail.*\)) \\\n(.*)/, '$2 $1', 'fragment FSail is out of order'],
  [', FDockedTag', '', 'tag FDockedTag is missing from the header'],
  ['X(FSinkingTag)', 'X(FSinkingTag, FDockedTag)', 'HASH_TAG: tag FDockedTag is missing from the registry'],
  [/#define \w+HASH_SHIP.*/, '', 'rows.h: SEA_EACH_HASH_SHIP_FRAGMENT: fragment FHull is missing from the header'],
  ['template', '#define SEA_EACH_HASH_GULL_FRAGMENT(X) X(FWing, Beat)\n', 'fragment FWing is missing from the registry'],
  [' SEA_EACH_SNAPSHOT_SEAMINE_FRAGMENT(X)\n', '\n', 'group SEA_EACH_SNAPSHOT_SEAMINE_FRAGMENT is missing'],
])('a change of %s to %j is named alone', (from, to, message) => {
  const result = check(HEADER.replace(from, to));
  expect(result.differences).toHaveLength(1);
  expect(describeHeaderCheck(result)).toContain(message);
});

test('a header with no rows, or with two sets of them, is refused', () => {
  expect(() => check('int main() {}')).toThrow('defines no SNAPSHOT_*');
  expect(() => check(`${HEADER}#ifdef EDITOR\n#define SEA_EACH_HASH_TAG(X)\n#endif`)).toThrow(
    'rows.h:16: SEA_EACH_HASH_TAG is also defined on line 13',
  );
});

test("of two engines' macros, the registry names its own", () => {
  const header = `${HEADER}#define LAND_HASH_TAG(X) X(FMuddyTag)\n`;
  expect(() => check(header)).toThrow(/SEA_EACH_ and LAND_.*macroPrefix/);
  const named = (macroPrefix) => checkHeader({ ...LISTING, macroPrefix }, 'rows.h', header);
  expect(named('SEA_EACH_').differences).toEqual([]);
  expect(() => named('AIR_')).toThrow('defines no AIR_SNAPSHOT_*');
});
