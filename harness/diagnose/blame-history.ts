// Names the variables that carry state from an earlier match: the fewest with which the failure goes
// away, when they are put back as they were at import.
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessInterrupted } from '../drivers/interrupt.js';
import { bundlePeerRuntime } from '../load/bundle-peer-runtime.js';
import { sourceListOf } from '../load/digest-sources.js';
import { type Executor, withExecutor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import type { Outcome } from '../play/outcome.js';
import { shownPath } from '../plumbing/files.js';
import { ownFile } from '../plumbing/own-files.js';
import type { VariablePlace } from '../runtime/module-variables.js';
import { PATIENCE } from './confirm.js';
import { withVariablesExposed } from './expose-variables.js';

const RUNTIME = ownFile('harness/runtime/module-variables');

/** Plays the trial with these variables put back. Default: all that have changed. */
type Control = (chosen?: string[]) => Promise<Outcome>;

type Cures = (chosen: string[]) => Promise<boolean>;

/** A browser is sent a module as it is only if it has a list of sources. */
async function writeModule(path: string, code: string): Promise<void> {
  await Promise.all([writeFile(path, code), writeFile(sourceListOf(path), '[]')]);
}

async function controlFor({ loaded, timeoutMs }: Executor, { trial }: Failure): Promise<Control> {
  const folder = await mkdtemp(`${dirname(loaded.bundlePath)}-`);
  await writeFile(sourceListOf(await bundlePeerRuntime(RUNTIME, folder)), '[]');
  await writeModule(join(folder, 'exposed.mjs'), withVariablesExposed(loaded.bundlePath));
  let plays = 0;
  return async (chosen) => {
    const bundlePath = join(folder, `control-${plays++}.mjs`);
    const code = `import { withReset } from './peer-runtime.mjs';
import subject from './exposed.mjs';
export default withReset(subject, ${trial.scenario.history.length}, ${JSON.stringify(chosen)});`;
    await writeModule(bundlePath, code);
    return withExecutor(
      { ...loaded, bundlePath, unusedPeers: [] },
      timeoutMs * PATIENCE,
      (executor) => executor.play(trial, { isolation: 'process' }),
    );
  };
}

/** Those of the candidates that a cure needs, where all of them with `given` are one. */
async function needed(cures: Cures, candidates: string[], given: string[] = []): Promise<string[]> {
  if (candidates.length <= 1) return candidates;
  const middle = candidates.length >> 1;
  const [first, second] = [candidates.slice(0, middle), candidates.slice(middle)];
  for (const half of [first, second]) {
    if (await cures([...given, ...half])) return needed(cures, half, given);
  }
  const ofFirst = await needed(cures, first, [...given, ...second]);
  return [...ofFirst, ...(await needed(cures, second, [...given, ...ofFirst]))];
}

/** Variables that belong together, such as a buffer and its size, seem needed while one is put back. */
async function withoutPartners(cures: Cures, found: string[]): Promise<string[]> {
  if (found.length <= 1) return found;
  const alone = found.map((one) => [one]);
  const allBut = found.map((one) => found.filter((other) => other !== one));
  for (const fewer of found.length > 2 ? [...alone, ...allBut] : alone) {
    if (await cures(fewer)) return withoutPartners(cures, fewer);
  }
  return found;
}

/** A peer knows only the line of a field's class. */
function atDeclaration({ name, file, line }: VariablePlace): VariablePlace {
  const [owner, field] = name.replaceAll('$', '\\$').split('.');
  const isPlain = field && /^[#\w\\$]+$/.test(field) && existsSync(file);
  const lines = isPlain ? readFileSync(file, 'utf8').split('\n') : [];
  const declared = () =>
    new RegExp(`\\bstatic\\s+(\\w+\\s+)*${field}\\b|${owner}\\.${field}\\s*=(?!=)`);
  const from = owner === 'exports' ? 0 : line - 1;
  const found = lines.findIndex((text, at) => at >= from && declared().test(text));
  return { name, file: shownPath(file), line: found < 0 ? line : found + 1 };
}

async function findVariables(control: Control): Promise<VariablePlace[]> {
  const cures: Cures = async (chosen) => !(await control(chosen)).failure;
  const { failure, probes } = await control();
  // Either the state is kept elsewhere, or the copy of the bundle does not fail as the bundle does.
  if (failure || (await cures([]))) return [];
  const changed = [...probes.keys()].filter((probe) => probe.startsWith('{"name":'));
  const blamed = await withoutPartners(cures, await needed(cures, changed));
  return blamed.map((probe) => atDeclaration(JSON.parse(probe)));
}

/** Empty unless the failure needs `history`, and control plays establish its variables. */
export async function blameHistory(executor: Executor, failure: Failure): Promise<VariablePlace[]> {
  if (!failure.differences.includes('history') || failure.native) return [];
  // Without them, the failure is still worth keeping.
  return (await unlessInterrupted(findVariables(await controlFor(executor, failure)))) ?? [];
}
