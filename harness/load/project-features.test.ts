import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, vi } from 'vitest';
import { runProbes, scratchFolder, valuesOf } from '../differences/testing/run-probes.js';
import { InputError } from '../plumbing/input-error.js';
import { bundleSubject } from './bundle-subject.js';
import { sourceListOf } from './digest-sources.js';
import { quietly } from './quietly.js';
import { locateCallSite } from './source-maps.js';
import { WASM } from './testing/describe-dependencies.js';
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

describe('a project made for Vite', async () => {
  const GLOBS = {
    eager: "'./units/*.ts', { eager: true }",
    named: "['./units/**/*.ts', '!**/mage.ts'], { eager: true, import: 'hp' }",
    excluded: "['./units/*.ts', '!./units/knight.ts'], { eager: true, import: 'hp' }",
    rooted: "'/src/units/*.ts', { eager: true, import: 'hp' }",
    aliased: "'@/units/{knight,none}.ts', { eager: true, import: 'hp' }",
    based: "'./*.ts', { base: './units', eager: true, import: 'hp' }",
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
    const script = `const { createServer } = await import('vite');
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
      'game.js': `import url from './a.wasm?url'; import init from './a.wasm?init';
        import dot from './dot.png?inline'; import css from './a.css?inline';
        import './a.css'; import classes, { hud } from './a.module.scss';
        const answer = async (from) => (await WebAssembly.instantiateStreaming(fetch(from))).instance.exports.answer();
        export default { probe: async () => [await answer(url), await answer(new URL('a.wasm', import.meta.url)),
          (await init()).exports.answer(), dot, css, hud, classes['hud-top']] };`,
      'a.wasm': WASM,
      'dot.png': Buffer.of(255, 254, 253),
      'a.css': 'p {}',
      'a.module.scss': '.hud { &-top {} }',
    });
    expect(probe).toEqual([42, 42, 42, 'data:image/png;base64,//79', 'p {}', 'hud', 'hud-top']);
  });

  it("takes aliases from vitest's config, and patterns through tsconfig's paths", async () => {
    const { probe } = await valuesFrom({
      'game.ts': `import { a } from 'first';
        export default { probe: () => [a, Object.keys(import.meta.glob('$rules/*.ts'))] };`,
      'package.json': '{}',
      'vitest.config.mjs':
        "export default { test: { alias: { first: __dirname + '/rules/a.ts' } } };",
      'tsconfig.json': '{ "compilerOptions": { "paths": { "$rules/*": ["./rules/*"] } } }',
      'rules/a.ts': 'export const a = 1;',
    });
    expect(probe).toEqual([1, ['/rules/a.ts']]);
  });

  const BROKEN_CONFIG = { 'vite.config.js': "import 'a-plugin'; export default {};" };

  it('runs with a broken config, if it needs nothing from it', async () => {
    const game = 'export default { probe: () => 1 };';
    expect((await valuesFrom({ 'game.js': game, ...BROKEN_CONFIG })).probe).toBe(1);
  });

  it.each([
    ["\nimport W from './a.js?worker'; new W();", {}, /game\.js:2:15: .*cannot start a web worker/],
    ["import text from './a.css'; text;", { 'a.css': '' }, /No matching export .*a\.css/],
    ['const p = "./*.js";\n  import.meta.glob(p);', {}, /game\.js:2:3: .*must be literals/],
    ["import.meta.glob('./*.js', { eagre: true });", {}, /import\.meta\.glob: .*eagre/],
    ["import.meta.glob('rules/*.js');", {}, /must start with "\/", "\.\/" or an alias/],
    ["import '@/a.js';", BROKEN_CONFIG, /vite\.config\.js could not be run.*a-plugin/],
    ['import.meta.env.MODE;', BROKEN_CONFIG, /vite\.config\.js could not be run.*a-plugin/],
  ])('is refused with the cause for %j', async (game, files, message) => {
    const error = await bundle({ 'game.js': game, 'a.js': '', ...files }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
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
