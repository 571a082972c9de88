import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

const RULES = `export class Mill {
  flour = 0;
  coins = 0;
  grind(sacks) {
    this.flour += sacks;
  }
  sell() {
    this.coins += this.flour * 3;
    this.flour = 0;
  }
}
`;
const SUBJECT = `import * as fc from 'fast-check';
import { defineSubject } from 'lockcheck';
import { Mill } from './rules.mjs';
export default defineSubject({
  name: 'mill',
  ticks: 20,
  commands: { grind: fc.integer({ min: 1, max: 5 }), sell: fc.constant(0) },
  create() {
    const mill = new Mill();
    return {
      apply: ({ type, args }) => mill[type](args),
      step() {},
      state: () => mill,
      hash: () => JSON.stringify(mill),
      snapshot: () => ({ ...mill }),
      restore: (saved) => void Object.assign(mill, saved),
    };
  },
});
`;
const DEARER = ['* 3', '* 4'] as const;

/** A repository with one commit, whose game is in a subfolder. */
class Repository extends Project {
  constructor(files: Record<string, string | undefined> = {}) {
    super();
    const all = { 'game/rules.mjs': RULES, 'game/subject.mjs': SUBJECT, ...files };
    for (const [name, text] of Object.entries(all)) if (text) this.write(name, text);
    this.git('init');
    this.commit();
  }

  git(words: string, ...paths: string[]): string {
    const settings = [
      'user.name=test',
      'user.email=test@example.com',
      'protocol.file.allow=always',
    ];
    const args = [...settings.flatMap((one) => ['-c', one]), ...words.split(' '), ...paths];
    return execFileSync('git', args, { cwd: this.folder, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(): void {
    this.git('add .');
    this.git('commit -m version');
  }

  edit(name: string, from: string, to: string): void {
    const text = readFileSync(this.path(name), 'utf8');
    expect(text).toContain(from);
    this.write(name, text.replaceAll(from, to));
  }

  against(against = 'HEAD', subject = 'game/subject.mjs', options = {}) {
    const quick = { seed: 1, runs: 6, explore: 0, workers: 1, corpus: false as const };
    return check(this.path(subject), { against, ...quick, ...options });
  }
}

const endingIn = (text: string) => expect.stringMatching(new RegExp(`${text}$`));

test('a refactor passes, names what only one version has, and leaves the repository alone', async () => {
  const repository = new Repository();
  repository.edit('game/rules.mjs', 'Mill', 'Windmill');
  repository.edit(
    'game/rules.mjs',
    '  sell() {',
    '  sacks = 0;\n  rest() {\n    this.coins--;\n  }\n  sell() {\n    this.sacks++;',
  );
  repository.edit('game/subject.mjs', 'Mill', 'Windmill');
  repository.edit('game/subject.mjs', 'commands: {', 'commands: { rest: fc.constant(0),');
  const gitFiles = () => [
    readdirSync(repository.path('.git'), { recursive: true }),
    readFileSync(repository.path('.git/index')),
  ];
  const before = gitFiles();
  const { verdict, subjects } = await repository.against('HEAD', undefined, { explore: 20 });
  expect(verdict).toBe('pass');
  expect(subjects[0].warnings.join('\n')).toMatch(
    /command rest.*field sacks.*other classes.*hash\(\)/s,
  );
  expect(subjects[0].against.linesRun).toContainEqual(endingIn('rules.mjs:12'));
  expect(subjects[0].against.linesNotRun).toContainEqual(endingIn('rules.mjs:9'));
  expect(gitFiles()).toEqual(before);
});

test('a change is shrunk and names its line, and passes with a new version', async () => {
  const repository = new Repository();
  repository.edit('game/rules.mjs', ...DEARER);
  repository.edit('game/rules.mjs', 'this.flour += sacks', 'this.flour = sacks + this.flour');
  const change = { property: 'same-as-before', path: 'coins', commands: 2 };
  const { failures } = await repository.against();
  expect(failures).toMatchObject([change]);
  expect(failures[0].changed).toContainEqual(endingIn('rules.mjs:8'));
  repository.edit('game/subject.mjs', 'ticks: 20', 'version: 2, ticks: 20');
  expect(await repository.against()).toMatchObject({
    verdict: 'pass',
    subjects: [{ against: { versions: [null, '2'], changes: [change] } }],
  });
});

test('a field that both versions set at times is compared', async () => {
  const repository = new Repository({
    'game/rules.mjs': RULES.replace(
      '+= sacks;',
      '+= sacks;\n    if (sacks > 3) this.jammed = true;',
    ),
  });
  repository.edit(
    'game/rules.mjs',
    '    this.flour = 0;',
    '    this.flour = 0;\n    this.jammed = true;',
  );
  expect((await repository.against()).failures).toMatchObject([{ path: 'jammed', commands: 1 }]);
});

test('versions with no field in common prove nothing', async () => {
  const repository = new Repository();
  repository.edit('game/rules.mjs', 'flour', 'meal');
  repository.edit('game/rules.mjs', 'coins', 'money');
  expect((await repository.against()).inconclusive).toEqual([
    expect.stringMatching(/no field in common/),
  ]);
});

test("a change to the first peer's role, which today's version never plays, is no pass", async () => {
  const roles = `send: () => [], receive() {}, step() {
    if (peer.index > 0) return;
    globalThis.served = 1;
  },`;
  const subject = SUBJECT.replace('create()', 'create(peer)').replace('step() {},', roles);
  const repository = new Repository({ 'game/subject.mjs': subject });
  repository.edit('game/subject.mjs', 'served = 1', 'served = 2');
  expect((await repository.against()).inconclusive).toEqual([
    expect.stringMatching(/first peer's role/),
  ]);
});

test('an old save must load, but need not load better than it did', async () => {
  const lossy = SUBJECT.replace('({ ...mill })', '({ flour: mill.flour })');
  const repository = new Repository({ 'game/subject.mjs': lossy });
  expect((await repository.against()).verdict).toBe('pass');
  repository.edit('game/subject.mjs', '{ flour: mill.flour }', '{ sacks: mill.flour }');
  repository.edit('game/subject.mjs', 'mill, saved', 'mill, { flour: saved.sacks ?? 0 }');
  expect((await repository.against()).failures).toMatchObject([
    { property: 'old-saves-load', path: 'flour' },
  ]);
});

test('a data file that is read from the working folder is the old one, and the case replays', async () => {
  const repository = new Repository({
    'prices.json': '3',
    'game/rules.mjs': `import { readFileSync } from 'node:fs';\n${RULES.replace('* 3', "* JSON.parse(readFileSync('prices.json'))")}`,
  });
  repository.write('prices.json', '4');
  const run = await repository.lockcheck(
    'run game/subject.mjs --against HEAD --seed 1 --workers 1',
  );
  expect(run).toMatchObject({ status: 1, stdout: expect.stringMatching(/changed +prices\.json/) });
  repository.commit();
  expect((await repository.lockcheck('replay corpus')).status).toBe(1);
  // The usual run has no earlier version, and so no use for that case.
  const usual = { corpus: repository.path('corpus'), against: undefined, runs: 0 };
  expect((await repository.against('', undefined, usual)).failures).toEqual([]);
});

test('a package of the workspace, and a submodule in it, are played as they were', async () => {
  const rules = new Repository();
  const repository = new Repository({
    '.gitignore': 'node_modules',
    'game/rules.mjs': "export * from '@mill/rules/core/game/rules.mjs';",
    'packages/rules/package.json': '{ "name": "@mill/rules" }',
  });
  mkdirSync(repository.path('node_modules/@mill'), { recursive: true });
  symlinkSync('../../packages/rules', repository.path('node_modules/@mill/rules'));
  repository.git('submodule add', rules.folder, 'packages/rules/core');
  repository.commit();
  repository.edit('packages/rules/core/game/rules.mjs', ...DEARER);
  expect((await repository.against()).failures).toMatchObject([
    { path: 'coins', changed: [endingIn('core/game/rules.mjs:8')] },
  ]);
});

test("a revision with no subject is played through today's, and one that has moved through its own", async () => {
  const repository = new Repository({ 'game/subject.mjs': undefined });
  repository.write('game/subject.mjs', SUBJECT);
  repository.commit();
  repository.edit('game/rules.mjs', ...DEARER);
  expect((await repository.against('HEAD~1')).failures).toMatchObject([{ path: 'coins' }]);
  renameSync(repository.path('game'), repository.path('src'));
  expect((await repository.against('HEAD', 'src/subject.mjs')).failures).toMatchObject([
    { path: 'coins', changed: [endingIn('src/rules.mjs:8')] },
  ]);
});

test('other dependencies are refused in a revision, and played from a folder', async () => {
  const filesFor = (price: number) => ({
    '.gitignore': 'node_modules',
    'game/rules.mjs': `import price from 'price';\n${RULES.replace('* 3', '* price')}`,
    'package.json': '{ "dependencies": { "price": "*" } }',
    'yarn.lock': `price@*:\n  resolved "price/-/price-${price}.0.0.tgz"\n`,
    'node_modules/price/package.json': `{ "version": "${price}.0.0" }`,
    'node_modules/price/index.js': `module.exports = ${price};`,
  });
  const [repository, other] = [new Repository(filesFor(3)), new Repository(filesFor(3))];
  for (const [name, text] of Object.entries(filesFor(4))) repository.write(name, text);
  await expect(repository.against()).rejects.toThrow(/other dependencies .* price 4\.0\.0/);
  expect((await repository.against(other.folder)).failures).toMatchObject([{ path: 'coins' }]);
});

test("build output that git ignores is never taken from today's", async () => {
  const repository = new Repository({
    '.gitignore': 'dist',
    'dist/rules.mjs': RULES,
    'game/rules.mjs': "export * from '../dist/rules.mjs';",
  });
  await expect(repository.against()).rejects.toThrow(/dist\/rules\.mjs.*build it there/s);
});

test('nor is an ignored file that the game reads as it plays', async () => {
  const repository = new Repository({
    '.gitignore': 'price',
    'game/price': '3',
    'game/rules.mjs': `import { readFileSync } from 'node:fs';\n${RULES.replace('* 3', "* readFileSync(new URL('price', import.meta.url))")}`,
  });
  await expect(repository.against()).rejects.toThrow(/HEAD.game.price.*build it there/s);
});

test('an unknown revision is refused by name, with the remedy for a shallow clone', async () => {
  const repository = new Repository();
  await expect(repository.against('v9')).rejects.toThrow(/has no revision v9\. There is no folder/);
  repository.write('.git/shallow', repository.git('rev-parse HEAD'));
  await expect(repository.against('HEAD~1')).rejects.toThrow(/shallow clone/);
  rmSync(repository.path('.git'), { recursive: true });
  await expect(repository.against()).rejects.toThrow(/not a git repository/);
});
