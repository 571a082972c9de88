import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { runProbes, scratchFolder, valuesOf } from '../../differences/testing/run-probes.js';
import { bundleSubject } from '../bundle-subject.js';
import { locateCallSite } from '../source-maps.js';
import { writeProject } from './write-project.js';

/** A module that exports `answer()`, which returns 42. */
export const WASM = Buffer.from(
  '0061736d010000000105016000017f03020100070a0106616e7377657200000a06010400412a0b',
  'hex',
);
const compiled = transformSync('type N = number;\n\nexport const curve = (x: N) => x ** 1.5;', {
  loader: 'ts',
  minify: true,
  sourcemap: 'external',
  sourcefile: 'source/curve.ts',
});

const GAME = {
  'package.json': '{ "type": "module" }',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@rules/*": ["./rules/*"] } } }',
  'rules/aim.ts': 'export enum Side { Left }\nexport const aim = (x: number) => Math.atan2(x, 3);',
  'rules/units.json': '{ "knight": 3 }',
  'rules/level.txt': 'meadow',
  'rules/tiles.png': '',
  'rules/level.ts': `import { readFileSync } from 'node:fs';
    export const level = readFileSync(new URL('./level.txt', import.meta.url), 'utf8');
    export const roll = (): number => Math.random();`,
  'rules/required.mjs': `import { createRequire } from 'node:module';
    const require = createRequire(import.meta.url);
    export const { falloff } = require('./falloff.cjs');`,
  'rules/falloff.cjs': 'exports.falloff = (x) => 0.9 ** x;',
  'node_modules/modern/package.json': '{ "type": "module", "exports": "./index.js" }',
  'node_modules/modern/index.js': `const { sin } = Math;
    export const table = [1, 2].map(sin);
    export const { compare } = new Intl.Collator();
    export const loadedAt = Date.now();
    export const salt = Math.random();
    export class Body {}`,
  'node_modules/common/package.json': '{}',
  'node_modules/common/index.js': `'use strict';
    exports.grow = (x) => { x **= 1.5; return x; };
    exports.id = () => require('crypto').randomUUID();
    exports.wasm = require('fs').readFileSync(require.resolve('./answer.wasm'));
    exports.later = () => require('an-optional-package');`,
  'node_modules/common/answer.wasm': WASM,
  'node_modules/sloppy/package.json': '{}',
  'node_modules/sloppy/index.js': `#!/usr/bin/env node
    (function () { this.Sloppy = { mask: 0777, step: require('./step') }; })();
    Sloppy.sum = function (list) { total = 0; for (i in list) total += list[i]; return total; };
    Sloppy.wave = function (x) { with (Math) return cos(x); };
    Sloppy.note = require('fs').readFileSync(__dirname + '/note.txt', 'utf8');
    Sloppy.byName = function (name) { return require(name); };
    module.exports = Sloppy;`,
  'node_modules/sloppy/step.js': 'module.exports = function (x) { return x ** 1.5; };',
  'node_modules/sloppy/note.txt': 'beside',
  'node_modules/sloppy/extra.json': '"by name"',
  'node_modules/compiled/package.json': '{}',
  'node_modules/compiled/index.js': `${compiled.code}//# sourceMappingURL=index.js.map`,
  'node_modules/compiled/index.js.map': compiled.map,
  'probes.ts': `import { aim } from '@rules/aim';
    import * as common from 'common';
    import { curve } from 'compiled';
    import * as modern from 'modern';
    import sloppy from 'sloppy';
    import { level, roll } from './rules/level.js';
    import { falloff } from './rules/required.mjs';
    import units from './rules/units.json';
    import './rules/tiles.png';
    const { instance } = await WebAssembly.instantiate(common.wasm);
    class Body {}
    export default {
      files: () => [level, units.knight, instance.exports.answer(), sloppy.note, sloppy.byName('./extra')],
      sloppy: () => [sloppy.mask, sloppy.sum([1, 2])],
      names: () => [Body.name, modern.Body.name],
      table: () => modern.table,
      collator: () => modern.compare('aa', 'z'),
      stamp: () => modern.loadedAt,
      salt: () => modern.salt,
      alias: () => aim(1),
      located: () => roll(),
      required: () => falloff(1.5),
      assignment: () => common.grow(1.1),
      crypto: () => common.id(),
      withMath: () => sloppy.wave(1),
      underSloppy: () => sloppy.step(1.1),
      mapped: () => curve(1.1),
    };`,
};

/** Probe → the file and line that it should be traced to. */
const CALL_SITES = {
  alias: 'rules/aim.ts:2',
  located: 'rules/level.ts:3',
  required: 'rules/falloff.cjs:1',
  assignment: 'node_modules/common/index.js:2',
  crypto: 'node_modules/common/index.js:3',
  withMath: 'node_modules/sloppy/index.js:4',
  underSloppy: 'node_modules/sloppy/step.js:1',
  mapped: 'node_modules/compiled/source/curve.ts:3',
};

/** A game as games are really put together, bundled and run on the engine. */
export function describeDependencies(engine: string): void {
  describe('a game with dependencies', async () => {
    const folder = await writeProject(scratchFolder, GAME);
    const bundle = await bundleSubject(join(folder, 'probes.ts'), scratchFolder);
    const first = valuesOf(await runProbes(engine, bundle));
    const second = await runProbes(engine, bundle, {
      differences: ['libm', 'random', 'clock', 'locale'],
    });
    const placesOf = (name: string) =>
      second[name].callSites
        .map((site) => locateCallSite(site, bundle))
        .map((site) => `${site?.file}:${site?.line}`);

    it('finds data and wasm beside each module', () => {
      expect(first.files).toEqual(['meadow', 3, 42, 'beside', 'by name']);
    });

    it('runs CommonJS that strict mode would refuse', () => {
      expect(first.sloppy).toEqual([511, 3]);
    });

    it('keeps the names of classes', () => {
      expect(first.names).toEqual(['Body', 'Body']);
    });

    it.each(['table', 'collator', 'stamp', 'salt'])('makes a %s differ from import', (name) => {
      expect(second[name].value).not.toEqual(first[name]);
    });

    it('traces uses at import', () => {
      const lines = [2, 3, 4, 5].map((line) => `node_modules/modern/index.js:${line}`);
      expect(placesOf('import')).toEqual(lines.map((place) => join(folder, place)));
    });

    it.each(Object.entries(CALL_SITES))('reaches and traces %s', (name, place) => {
      expect(second[name].value).not.toEqual(first[name]);
      expect(placesOf(name)).toEqual([join(folder, place)]);
    });
  });
}
