import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runProbes, scratchFolder, valuesOf } from '../differences/testing/run-probes.js';
import { coverageOf } from '../instrument/coverage.js';
import { InputError } from '../plumbing/input-error.js';
import { bundleSubject } from './bundle-subject.js';
import { sourceListOf } from './digest-sources.js';
import { urlOf } from './project.js';
import { locateCallSite } from './source-maps.js';
import { WASM } from './testing/describe-dependencies.js';
import { writeProject } from './testing/write-project.js';

/** The Vite that the scratch projects find. To test another version, put TMPDIR beside it. */
const LIBRARY = urlOf('vite', join(scratchFolder, 'any.js')) ?? 'vite';
const VITE = Number.parseInt((await import(LIBRARY)).version, 10);

/** Bundles the first of the files. */
async function bundle(files) {
  const folder = await writeProject(scratchFolder, files);
  return { folder, path: await bundleSubject(join(folder, Object.keys(files)[0]), scratchFolder) };
}

async function valuesFrom(files) {
  return valuesOf(await runProbes(process.execPath, (await bundle(files)).path));
}

describe('a project made for Vite', async () => {
  const GLOBS = {
    eager: "'./units/*.ts', { eager: true }",
    named: "['./units/**/*.ts', '!**/mage.ts'], { eager: true, import: 'hp' }",
    excluded: "['./units/*.ts', '!./units/knight.ts'], { eager: true, import: 'hp' }",
    rooted: "'/src/units/*.ts', { eager: true, import: 'hp' }",
    aliased: "'@/units/{knight,none}.ts', { eager: true, import: 'hp' }",
    ...(VITE >= 7 && { based: "'./*.ts', { base: './units', eager: true, import: 'hp' }" }),
    above: "'../maps/*', { query: '?raw', import: 'default', eager: true }",
    urls: "'../maps/*', { query: '?url', import: 'default', eager: true }",
    none: "'./nothing/*.ts'",
  };
  const folder = await writeProject(scratchFolder, {
    'package.json': '{ "type": "module" }',
    'vite.config.ts': `import { fileURLToPath } from 'node:url';
      export default ({ mode }) => ({
        base: '/play/',
        assetsInclude: ['**/*.glb'],
        define: { __BUILD__: JSON.stringify(mode + ' 7'), 'import.meta.env.LIMIT': 5 },
        resolve: { alias: [
          { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) },
          { find: /^~(.*)$/, replacement: '/maps/$1' },
        ] },
      });`,
    '.env': 'VITE_A=plain\r\nVITE_B=plain\r\nSECRET=kept\r\nVITE_C="$SECRET # in"\r\n',
    '.env.development': 'VITE_B=mode # a comment',
    '.env.production': 'VITE_A=wrong',
    'maps/é one.png': '<svg>\r\n`x`</svg>',
    'maps/notes.txt': 'text',
    'public/logo.png': 'logo',
    'src/ship.glb': '',
    'src/units/knight.ts': 'export const hp: number = 3;',
    'src/units/mage.ts': 'export const hp = 1;',
    'src/units/.draft.ts': 'not code',
    'src/units/beasts/wolf.ts': 'export const hp = 2;',
    'src/game.ts': `import raw from '~é one.png?raw';
      import image from '../maps/é one.png';
      import text from '../maps/notes.txt';
      import script from '@/units/mage.ts?url';
      import logo from '/logo.png';
      import ship from './ship.glb';
      import { hp } from '@/units/knight';
      const lazy = import.meta.glob<number>(
        './units/*.ts',
        { import: 'hp' },
      );
      const { VITE_A, VITE_B, VITE_C, SECRET, LIMIT, BASE_URL, MODE, DEV, PROD } = import.meta.env;
      export default {
        raw: () => raw,
        assets: () => [image, text, script, logo, ship],
        alias: async () => [hp, (await import(\`@/units/\${'mage'.trim()}.ts\`)).hp],
        env: () => ({ VITE_A, VITE_B, VITE_C, SECRET, LIMIT, BASE_URL, MODE, DEV, PROD }),
        define: () => __BUILD__,
        lazy: () => Promise.all(Object.entries(lazy).map(async ([key, load]) => [key, await load()])),
        ${Object.entries(GLOBS).map(([name, args]) => `${name}: () => import.meta.glob(${args})`)}
      };`,
  });
  const path = await bundleSubject(join(folder, 'src/game.ts'), scratchFolder);
  const { import: _, ...values } = valuesOf(await runProbes(process.execPath, path));

  it('gets what Vite itself gives it', () => {
    const script = `const { createServer } = await import('${LIBRARY}');
      const server = await createServer({ root: process.argv[1], logLevel: 'silent',
        server: { middlewareMode: true, ws: false, watch: null }, optimizeDeps: { noDiscovery: true } });
      const values = {};
      const probes = (await server.ssrLoadModule('/src/game.ts')).default;
      for (const name in probes) values[name] = await probes[name]();
      console.log(JSON.stringify(values));
      await server.close();`;
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', script, folder], {
      env: { PATH: process.env.PATH },
    });
    expect(values).toEqual(JSON.parse(String(output)));
    expect(values.env).toMatchObject({ VITE_B: 'mode', VITE_C: 'kept # in', DEV: true });
    expect(values.named).toEqual({ './units/beasts/wolf.ts': 2, './units/knight.ts': 3 });
  });

  it('counts its config, its .env files and its assets among its sources', () => {
    const sources = JSON.parse(readFileSync(sourceListOf(path), 'utf8'));
    const names = ['vite.config.ts', '.env', 'maps/é one.png'];
    expect(sources).toEqual(expect.arrayContaining(names.map((name) => join(folder, name))));
  });

  it('can fetch its assets, start WebAssembly and import styles', async () => {
    const { probe } = await valuesFrom({
      'game.js': `import url from './é.wasm?url'; import init from './a.wasm?init';
        import dot from './dot.png?inline'; import css from './a.css?inline';
        import open from '/open.wasm?url'; import './a.css'; import classes, { hud } from './a.module.css';
        const answer = async (from) => (await WebAssembly.instantiateStreaming(fetch(from))).instance.exports.answer();
        export default { probe: async () => [await answer(url), await answer(open), await answer(new URL('a.wasm', import.meta.url)),
          (await init()).exports.answer(), dot, css, hud, classes['hud-top']] };`,
      'a.wasm': WASM,
      'é.wasm': WASM,
      'public/open.wasm': WASM,
      'package.json': '{ "devDependencies": { "vite": "*" } }',
      'dot.png': Buffer.of(255, 254, 253),
      'a.css': 'p {}',
      'a.module.css': '.hud {} .hud-top {}',
    });
    expect(probe).toEqual([
      42,
      42,
      42,
      42,
      VITE >= 6 ? 'data:image/png;base64,//79' : '/dot.png?inline',
      'p {}',
      expect.stringContaining('hud'),
      expect.stringContaining('hud-top'),
    ]);
  });

  it("takes aliases from vitest's config, and tsconfig's paths", async () => {
    const { probe } = await valuesFrom({
      'game.ts': `import { a } from 'first'; import { a as b } from '$rules/a';
        export default { probe: () => [a, b] };`,
      'package.json': '{}',
      'vitest.config.mjs':
        "export default { test: { alias: { first: __dirname + '/rules/a.ts' } } };",
      'tsconfig.json': '{ "compilerOptions": { "paths": { "$rules/*": ["./rules/*"] } } }',
      'rules/a.ts': 'export const a = 1;',
    });
    expect(probe).toEqual([1, 1]);
  });

  it.each([
    ["\nimport W from './a.js?worker'; new W();", {}, /game\.ts:2:15: .*cannot start a web worker/],
    // Before version 7, Vite counts this place from the start of the call.
    [
      'const p = "./*.js";\n  import.meta.glob(p);',
      {},
      RegExp(`game.ts:${VITE >= 7 ? 2 : 1}:\\d+: .*only use literals`),
    ],
    ["import 'gone';", { 'vite.config.js': 'export default {};' }, /game\.ts:1:8: .*"gone"/],
    ['\nconst = 2;', { 'vite.config.js': 'export default {};' }, /game\.ts:2:7/],
    [
      '',
      { 'vite.config.js': "import 'a-plugin'; export default {};" },
      /vite\.config\.js.*a-plugin/,
    ],
  ])('is refused with the cause for %j', async (game, files, message) => {
    const error = await bundle({ 'game.ts': game, 'a.js': '', ...files }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

it('a project that does not name Vite gets it for what only Vite has', async () => {
  const { probe } = await valuesFrom({
    'game.js': `import text from './a.js?raw';
      export default { probe: () => [text, import.meta.env.DEV, import.meta.glob('./a.js', { eager: true })] };`,
    'a.js': 'export const a = 1;',
  });
  expect(probe).toEqual(['export const a = 1;', true, { './a.js': { a: 1 } }]);
});

describe('a project with plugins', async () => {
  const { folder, path } = await bundle({
    'game.ts': `import { readFileSync } from 'node:fs';
      import { hp, mode } from 'virtual:units';
      import { roll } from '${VITE >= 5 ? 'game/rules' : '#rules'}';
      import costs from './costs.table';
      ${VITE >= 8 ? "import { answer } from './rules.wasm';" : "import init from './rules.wasm?init'; const { answer } = (await init()).exports;"}
      import old from './old.cjs';
      const synced = (..._: unknown[]) => {};
      class Unit { @synced hp!: number; }
      export default {
        made: () => [hp, mode, costs, answer(), __SPEED__, old.size, Object.keys(new Unit())],
        beside: () => readFileSync(new URL('./units.dat', import.meta.url), 'utf8'),
        roll: () => roll(),
      };`,
    'package.json': `{ "name": "game", "type": "module",
      "imports": { "#rules": { "source": "./rules.ts", "default": "./built.js" } },
      "exports": { "./rules": { "source": "./rules.ts", "default": "./built.js" } } }`,
    'tsconfig.json':
      '{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }',
    'vite.config.js': `import plugin from './plugin.js';
      export default { plugins: [plugin], resolve: { conditions: ['source'] } };`,
    'plugin.js': `import { readFileSync } from 'node:fs';
      const data = import.meta.dirname + '/units.dat';
      export default {
        name: 'game',
        config: () => ({ define: { __SPEED__: '4' } }),
        resolveId: (name) => (name === 'virtual:units' ? '\\0units.js' : null),
        load(id) {
          if (id !== '\\0units.js') return null;
          this.addWatchFile(data);
          return 'export const mode = import.meta.env.MODE, hp = ' + readFileSync(data);
        },
        transform(code, id) {
          if (id.endsWith('.table')) return 'export default [' + code.split(' ') + ']';
          return { code: code.replace('__ROLLS__', 'Math.random'), map: null };
        },
      };`,
    'units.dat': '7',
    'costs.table': '1 2',
    'rules.wasm': WASM,
    'old.cjs': "exports.size = require('./sizes.json').length;",
    'sizes.json': '[1, 2, 3]',
    'built.js': 'export const roll = () => 0;',
    'rules.ts': `interface Die {
        sides: number;
      }

      export const roll = (die?: Die) => __ROLLS__();`,
  });
  const probes = await runProbes(process.execPath, path, { differences: ['random'] });

  it('gets the modules that they make', () => {
    expect(probes.made.value).toEqual([7, 'development', [1, 2], 42, 4, 3, []]);
    expect(probes.beside.value).toBe('7');
  });

  it('has its call sites and coverage in the files that its conditions choose', () => {
    const site = locateCallSite(probes.roll.callSites[0], path);
    expect(site).toMatchObject({ file: join(folder, 'rules.ts'), line: 5 });
    const { lcov } = coverageOf(path, new Set());
    expect(lcov.match(/(?<=^SF:).*/gm)).toEqual(
      ['game.ts', 'old.cjs', 'rules.ts'].map((name) => join(folder, name)),
    );
    expect(lcov).toContain('FN:5,roll');
  });

  it('counts the plugins, and what they read, among its sources', () => {
    const sources = JSON.parse(readFileSync(sourceListOf(path), 'utf8'));
    const names = ['plugin.js', 'units.dat', 'costs.table', 'tsconfig.json'];
    expect(sources).toEqual(expect.arrayContaining(names.map((name) => join(folder, name))));
  });
});
