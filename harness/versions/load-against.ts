// Makes one subject of two versions: its first peer plays the earlier one.
import { existsSync, realpathSync } from 'node:fs';
import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { Property } from '../contract/property.js';
import type { Subject } from '../contract/subject.js';
import { isLockchecks } from '../instrument/authors.js';
import { AT_IMPORT } from '../instrument/notes.js';
import { sourcesOf } from '../load/digest-sources.js';
import { LabelSlots } from '../load/label-slots.js';
import { DEPENDENCY_FILE } from '../load/project.js';
import type { PlayableSubject } from '../play/executor.js';
import { isWithin, makeTempFolder, shownPath } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { BRANCHES } from '../runtime/branches.js';
import { type ChangedLine, changedLines } from './changes.js';
import { inEarlier } from './checkout.js';
import { otherDependencies } from './dependencies.js';
import { type Earlier, findEarlier, refusal } from './find-earlier.js';
import { versionPair } from './version-pair.js';

/** What the command line supplies. */
interface Means {
  /** The module of today's subject. */
  path: string;
  load(path: string): Promise<PlayableSubject>;
  properties: readonly Property[];
}

const TABLES = { commands: 'command', inputs: 'input', modes: 'mode' } as const;

/** A game, its build's config and its compiler may all take paths from the working folder. */
async function workingIn<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  if (!isMainThread) return work();
  const before = process.cwd();
  process.chdir(folder);
  return work().finally(() => process.chdir(before));
}

/** Why the earlier bundle would not be the earlier version, if it would not. */
function flawOf(earlier: Earlier, { bundlePath, subject }: PlayableSubject): string | undefined {
  // The bundle's sources hold lockcheck's own files, and the tsconfig that applies to them.
  const sources = sourcesOf(bundlePath).filter(
    (file) => !isLockchecks(file) && basename(file) !== 'tsconfig.json',
  );
  const isOld = (file: string) => isWithin(earlier.earlier, file);
  const stray = sources.find(
    (file) => isWithin(earlier.today, file) && !isOld(file) && !DEPENDENCY_FILE.test(file),
  );
  if (stray) return `it would be played with today's ${shownPath(stray)}`;
  const others = otherDependencies(earlier, sources);
  if (others.length > 0) return `it has other dependencies than the installed ${others.join(', ')}`;
  const borrowed = earlier.borrowed.map((file) => inEarlier(earlier, file));
  const isOwnCode = (file: string) =>
    isOld(file) && !borrowed.includes(file) && !file.endsWith('.json');
  // A native game's sources are not in the bundle.
  if (!sources.some(isOwnCode) && !subject.requires?.length) return 'it has none of the game yet';
  return undefined;
}

async function loadEarlier(earlier: Earlier, against: string, { load }: Means) {
  const mirrored = inEarlier(earlier, realpathSync('.'));
  const folder =
    isWithin(earlier.earlier, mirrored) && existsSync(mirrored) ? mirrored : earlier.earlier;
  const here = isWithin(earlier.today, realpathSync('.')) ? folder : '.';
  const loaded = await workingIn(here, () => load(earlier.subjectPath)).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw refusal(against, earlier, error.message);
  });
  for (const peer of loaded.unusedPeers ?? []) peer.kill();
  const flaw = flawOf(earlier, loaded);
  if (flaw) throw refusal(against, earlier, `${flaw}.`);
  // Only peers import it from now on. Its first line holds none of the game, so no place moves.
  const code = await readFile(loaded.bundlePath, 'utf8');
  await writeFile(loaded.bundlePath, `globalThis.process.chdir(${JSON.stringify(here)});${code}`);
  return loaded;
}

/** Code that makes these lines urgent to reach, and has the state read where they run. */
function aimingAt(lines: ChangedLine[]): string {
  const counters = new Set(lines.flatMap(({ counters }) => counters));
  counters.delete(AT_IMPORT);
  return `\n{ const counts = globalThis[Symbol.for('${BRANCHES}')]; counts.sites = counts.sites.concat([${[...counters]}]); }\n`;
}

/** For each of a subject's tables, the names that both versions have. The rest go in the notes. */
function commonNames(subjects: Subject[], names: string[], notes: string[]) {
  const common: Record<string, string[]> = {};
  for (const [table, noun] of Object.entries(TABLES)) {
    const keys = subjects.map((subject) => Object.keys(Reflect.get(subject, table) ?? {}));
    if (keys[1].length > 0) common[table] = keys[1].filter((key) => keys[0].includes(key));
    for (const version of [0, 1])
      for (const key of keys[version].filter((one) => !keys[1 - version].includes(one)))
        notes.push(`Only ${names[version]} has the ${noun} ${key}, so it was not played.`);
  }
  return common;
}

/** The explorer gets this function as text, so it names nothing outside itself. */
function narrowed(subject: Subject, common: Record<string, string[]>): Subject {
  const result = Object.create(subject);
  for (const [table, keys] of Object.entries(common)) {
    const value = Object.fromEntries(keys.map((key) => [key, result[table][key]]));
    Object.defineProperty(result, table, { value });
  }
  return result;
}

/** @param against A revision, or a folder that holds another checkout. */
export async function loadAgainst(today: PlayableSubject, against: string, means: Means) {
  const path = realpathSync(means.path);
  if (DEPENDENCY_FILE.test(path))
    throw new InputError(
      `${today.subject.name} is part of an installed package, and has no revisions.`,
    );
  const scratch = makeTempFolder('earlier-', dirname(dirname(today.bundlePath)));
  const sources = sourcesOf(today.bundlePath);
  const earlier = await findEarlier(against, { name: today.subject.name, path, sources }, scratch);
  const old = await loadEarlier(earlier, against, means);

  const lines = await changedLines(earlier, [old.bundlePath, today.bundlePath]);
  // The first peer chooses the ticks on which a dear state is read.
  await appendFile(old.bundlePath, aimingAt(lines[0]));
  const pair = versionPair(against, earlier, [old, today], lines);
  const common = commonNames(
    [old.subject, today.subject],
    [against, 'the working tree'],
    pair.notes,
  );
  if (common.commands?.length === 0)
    pair.doubts.push(`it has no command in common with ${against}.`);
  if (earlier.borrowed.length > 0)
    pair.notes.push(
      `${against} has no subject yet, and was played through today's ${earlier.borrowed.map(shownPath).join(', ')}.`,
    );
  // Both peers are one machine, and the probes are for the usual properties to reach.
  const subject = Object.create(narrowed(today.subject, common), {
    differences: { value: [] },
    probes: { value: [] },
  });
  const aimedFiles = async () => {
    const files = await today.explorerFiles();
    const bundlePath = join(dirname(files.bundlePath), 'against.mjs');
    const code = `import subject from './subject.mjs';${aimingAt(lines[1])}export default (${narrowed})(subject, ${JSON.stringify(common)});`;
    await writeFile(bundlePath, code);
    return { ...files, bundlePath };
  };
  let explorer: ReturnType<typeof aimedFiles> | undefined;
  return {
    ...today,
    subject,
    labels: new LabelSlots(subject),
    properties: means.properties,
    earlier: pair,
    explorerFiles: () => (explorer ??= aimedFiles()),
  } satisfies PlayableSubject;
}
