import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, vi } from 'vitest';
import { withWorkbench } from '../../cli/workbench.js';
import { runProbes, scratchFolder, valuesOf } from '../differences/testing/run-probes.js';
import { bundleSubject } from './bundle-subject.js';
import { quietly } from './quietly.js';
import { locateCallSite } from './source-maps.js';
import { writeProject } from './testing/write-project.js';

const require = createRequire(import.meta.url);

/** Bundles the first of the files. */
async function bundle(files) {
  const folder = await writeProject(scratchFolder, files);
  return { folder, path: await bundleSubject(join(folder, Object.keys(files)[0]), scratchFolder) };
}

async function valuesFrom(files) {
  return valuesOf(await runProbes(process.execPath, (await bundle(files)).path));
}

describe('a project without Vite', () => {
  it('is compiled with the tsconfig that includes each file, however it is referred to', async () => {
    const { probe } = await valuesFrom({
      'subject.ts': "export { default } from './src/game';",
      'package.json':
        '{ "name": "game", "exports": { "source": "./src/new.ts", "default": "./old.js" } }',
      'tsconfig.json': '{ "files": [], "references": [{ "path": "./configs" }] }',
      'configs/tsconfig.json':
        '{ "files": [], "references": [{ "path": ".." }, { "path": "./app.json" }] }',
      'configs/app.json': `{ "include": ["../src"], "compilerOptions": { "paths": { "@/*": ["../src/*"], "~": ["../lib"] },
        "experimentalDecorators": true, "useDefineForClassFields": false, "customConditions": ["source"] } }`,
      'src/game.ts': `import { seen, synced } from '@/synced'; import age from 'game'; import { Tile } from '~';
        import { bonus } from './bonus'; import icon from './icon.svg'; import './hud.css';
        class Unit { @synced hp!: number; }
        export default { probe: async () => [seen, Object.keys(new Unit()), Object.keys(new Tile()), age, bonus,
          icon, await (await fetch(icon)).text(), import.meta.env?.DEV ?? 'no env'] };`,
      'src/synced.ts':
        'export const seen = []; export const synced = (_, key) => { seen.push(key); };',
      'src/bonus.mjs': 'export const bonus = 2;',
      'src/icon.svg': '<svg/>',
      'src/hud.css': '',
      'src/new.ts': "export default 'new';",
      'old.js': "export default 'old';",
      'lib/tsconfig.json': '{ "compilerOptions": { "useDefineForClassFields": false } }',
      'lib/index.ts': 'export class Tile { owner!: number; }',
    });
    expect(probe).toEqual([['hp'], [], [], 'new', 2, '/src/icon.svg', '<svg/>', 'no env']);
  });

  it.each(['window.innerWidth', 'new Image()'])(
    'is told what to do about %s at import',
    async (use) => {
      const folder = await writeProject(scratchFolder, { 'game.js': `export default ${use};` });
      await expect(withWorkbench((load) => load(join(folder, 'game.js')))).rejects.toThrow(
        /game\.js:1:\d+: .*is not defined\n.*Only a browser has/,
      );
    },
  );
});

describe('computed imports', async () => {
  const rule = (name) => `import { seen } from '../seen.js'; seen.push('${name}');
    export const bonus = () => 1.1 ** 1.5;`;
  const { folder, path } = await bundle({
    'game.ts': `import { readdirSync, readFileSync } from 'node:fs';
      import { join } from 'node:path';
      import { LISTED } from './lists/listed.js';
      import { seen } from './seen.js';
      import old from './old.cjs';
      const id = (text: string) => text;
      const failure = (work) => work().catch(({ code }) => code);
      export default {
        template: async () => (await import(\`./tactics/\${id('rush')}.js\`)).bonus(),
        listed: async () => (await import(LISTED[0])).bonus(),
        folder: async () => {
          const folder = join(import.meta.dirname, 'mods');
          const [name] = readdirSync(folder).filter((name) => name.startsWith('f'));
          return (await import(join(folder, name))).bonus();
        },
        resolved: async () => (await import(import.meta.resolve('#tax'))).bonus(),
        sloppy: async () => (await old.load('aged')).bonus(),
        seen: () => seen,
        unforeseen: async () => (await import(readFileSync(new URL('name.dat', import.meta.url), 'utf8'))).default,
        byNode: async () => [(await import(id('esm-only'))).default, typeof (await import(id('node:os'))).EOL],
        urls: () => [id('esm-only'), id('fs'), './gone.js'].map((name) => import.meta.resolve(name)),
        missing: () => Promise.all([failure(() => import(id('./gone.js'))), failure(async () => import.meta.resolve('gone'))]),
        required: () => [old.need('double')(2), old.grow(2)],
        grown: () => old.grow(1.1),
      };`,
    'package.json': '{ "type": "module", "imports": { "#tax": { "import": "./data/tax.js" } } }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'seen.ts': 'export const seen: string[] = [];',
    'lists/listed.ts': "export const LISTED = ['./rules/ranked.js'];",
    'tactics/rush.ts': rule('rush'),
    'rules/ranked.js': rule('ranked'),
    'mods/fog.js': rule('fog'),
    'mods/broken.js': "import 'not-installed';",
    'data/tax.js': rule('tax'),
    'past/aged.js': rule('aged'),
    'old.cjs': `exports.load = (name) => import('./past/' + name + '.js');
      exports.need = (name) => require('./steps/' + name + '.cjs');
      exports.grow = function (x) { sloppy = [x]; sloppy[0] **= 010; return sloppy[0]; };`,
    'steps/double.cjs': 'module.exports = (x) => x * 2;',
    'name.dat': './hidden/far.js',
    'hidden/far.js': "export default 'far';",
    'node_modules/esm-only/package.json': '{ "exports": { "import": "./main.mjs" } }',
    'node_modules/esm-only/main.mjs': "export default 'esm';",
  });
  const first = valuesOf(await runProbes(process.execPath, path));
  const second = await runProbes(process.execPath, path, { differences: ['libm'] });

  it("share the subject's modules", () => {
    expect(first.seen).toEqual(['rush', 'ranked', 'fog', 'tax', 'aged']);
  });

  it.each([
    ['template', 'tactics/rush.ts:2'],
    ['listed', 'rules/ranked.js:2'],
    ['folder', 'mods/fog.js:2'],
    ['resolved', 'data/tax.js:2'],
    ['sloppy', 'past/aged.js:2'],
    ['grown', 'old.cjs:3'],
  ])('have their ** rewritten and traced: %s', (name, place) => {
    expect(second[name].value).toBeCloseTo(first[name], 12);
    expect(second[name].value).not.toBe(first[name]);
    const site = locateCallSite(second[name].callSites[0], path);
    expect(`${site.file}:${site.line}`).toBe(join(folder, place));
  });

  it('are otherwise resolved as Node resolves them', () => {
    const url = (name) => pathToFileURL(join(folder, name)).href;
    expect(first).toMatchObject({
      unforeseen: 'far',
      byNode: ['esm', 'string'],
      urls: [url('node_modules/esm-only/main.mjs'), 'node:fs', url('gone.js')],
      missing: ['ERR_MODULE_NOT_FOUND', 'ERR_MODULE_NOT_FOUND'],
      required: [4, 256],
    });
  });
});

describe('decorator metadata', () => {
  const game = (reader) => ({
    'game.ts': `const types = [];
      ${reader}
      const synced = (..._: unknown[]) => {};
      class Unit {
        @synced hp: number = 1;
      }
      export default { probe: () => types };`,
    'tsconfig.json': '{ "extends": "./base.json" }',
    'base.json':
      '{ "compilerOptions": { "experimentalDecorators": true, "emitDecoratorMetadata": true } }',
  });
  const READER = 'Reflect.metadata = (key, type) => () => { types.push(key, type.name); };';

  it("is emitted by the project's own TypeScript", async () => {
    // This package holds a TypeScript that can be called as a library, which version 7 cannot.
    const compiler = JSON.stringify(require.resolve('@ts-morph/common'));
    const { probe } = await valuesFrom({
      ...game(READER),
      'node_modules/typescript/index.js': `module.exports = require(${compiler}).ts;`,
    });
    expect(probe).toEqual(['design:type', 'Number']);
  });

  it('is refused without it, unless nothing could read the metadata', async () => {
    await expect(bundle(game(READER))).rejects.toThrow(/game\.ts: .*emitDecoratorMetadata/);
    expect((await valuesFrom(game(''))).probe).toEqual([]);
  });
});

it('what is printed during quiet work is hidden, and what comes after is not', async () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  const noisy = async () => {
    await new Promise((done) => process.stdout.write('banner', done));
    console.warn('no sound device');
    throw new Error('at import');
  };
  await Promise.allSettled([quietly(noisy), quietly(noisy)]);
  process.stdout.write('report');
  expect([write.mock.calls, warn.mock.calls]).toEqual([[['report']], []]);
  vi.restoreAllMocks();
});
