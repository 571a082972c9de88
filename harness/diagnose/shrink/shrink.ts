import { commandCount } from '../../contract/scenario.js';
import type { Trial } from '../../contract/trial.js';
import type { Isolation } from '../../drivers/seat.js';
import type { Table } from '../../play/table.js';
import { confirm } from '../confirm.js';
import { explain } from '../explain.js';
import { type Finding, failureKey } from '../finding.js';
import { removeCommands } from './remove-commands.js';
import { removeDifferences } from './remove-differences.js';
import { searchShorter } from './search-shorter.js';
import { cutTailLoosely, shortenTime } from './shorten-time.js';
import { Shrinker, type ShrinkOptions } from './shrinker.js';
import { mergeLabels, renumberLabels } from './simplify-labels.js';
import { simplifyArguments, simplifyPlan, simplifySettings } from './simplify-values.js';

export interface Explained {
  trial: Trial;
  finding: Finding;
}

async function cut(shrinker: Shrinker): Promise<void> {
  await cutTailLoosely(shrinker);
  await simplifyPlan(shrinker);
  await removeCommands(shrinker);
  await mergeLabels(shrinker);
}

async function runPasses(shrinker: Shrinker): Promise<void> {
  await cut(shrinker);
  // Only now, since each new process plays its first scenario slowly.
  await removeDifferences(shrinker);
  await searchShorter(shrinker, cut);
  // Simpler values and timing can free a command, and a command gone can free the values.
  for (let count = Infinity; commandCount(shrinker.scenario) < count; ) {
    count = commandCount(shrinker.scenario);
    await simplifySettings(shrinker);
    await simplifyArguments(shrinker);
    await shortenTime(shrinker);
    await simplifyPlan(shrinker);
    await removeCommands(shrinker);
  }
  await removeDifferences(shrinker);
  await renumberLabels(shrinker);
  await shrinker.attempt({ defect: undefined });
}

/** Warm peers are fastest, but they carry module state from one candidate to the next. */
async function isolationsFor(table: Table, { trial, finding }: Explained): Promise<Isolation[]> {
  const { differences } = trial.scenario;
  if (differences.includes('history')) {
    const probe = new Shrinker(table, trial, finding, { isolation: 'instance', signal: undefined });
    const others = differences.filter((difference) => difference !== 'history');
    if (!(await probe.attemptScenario({ differences: others }))) return ['instance', 'process'];
  }
  return ['warm', 'instance', 'process'];
}

async function explainInFull(
  table: Table,
  trial: Trial,
  { kind }: Finding,
): Promise<Explained | undefined> {
  const confirmed = await confirm(table, trial, { announce: kind === 'hang' });
  return confirmed && { trial: confirmed.trial, finding: await explain(table, confirmed, 'full') };
}

async function shrinkOnce(
  table: Table,
  start: Explained,
  options: Omit<ShrinkOptions, 'isolation'>,
): Promise<Explained> {
  const { trial, finding } = start;
  for (const isolation of await isolationsFor(table, start)) {
    const shrinker = new Shrinker(table, trial, finding, { ...options, isolation });
    if (!(await shrinker.attempt({}))) continue;
    await runPasses(shrinker);
    const shrunk = await explainInFull(table, shrinker.best, finding);
    // What is left may fail with no snapshot or fault at all, which is the same bug at its root.
    const isPlain = shrunk !== undefined && shrunk.trial.property !== trial.property;
    if (isPlain || shrunk?.finding.kind === finding.kind) return shrunk as Explained;
  }
  return (await explainInFull(table, trial, finding)) ?? start;
}

/** The simplest trial with the same failure that could be found, confirmed in new peers. */
export async function shrink(
  table: Table,
  start: Explained,
  options: Omit<ShrinkOptions, 'isolation'>,
): Promise<Explained> {
  if (start.finding.kind === 'flaky') return start;
  const shrunk = await shrinkOnce(table, start, options);
  // The field that was kept can turn out to follow from another, which may need fewer commands.
  const isDeeper =
    failureKey(shrunk.finding) !== failureKey(start.finding) && shrunk.finding.kind !== 'flaky';
  return isDeeper && !options.signal?.aborted ? shrinkOnce(table, shrunk, options) : shrunk;
}
