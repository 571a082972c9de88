import type { Trial } from '../contract/trial.js';
import { type Engine, findEngine, findProgram } from '../drivers/find-engine.js';
import type { StoredCase } from './read-cases.js';

/**
 * The case's trial on the engine that it requires, or the names of the programs that are missing.
 *
 * @param engine Stands for the one that the case names.
 */
export async function meetRequirements(
  { data, trial }: StoredCase,
  runtimePath: string,
  engine: Engine | undefined,
): Promise<Trial | { missing: string[] }> {
  const { programs = [], engine: wanted } = data.requires ?? {};
  const needed = wanted && !engine ? [wanted, ...programs] : programs;
  const missing = needed.filter((program) => findProgram(program) === undefined);
  if (missing.length > 0) return { missing };
  return {
    ...trial,
    engine: engine ?? (wanted ? await findEngine(wanted, runtimePath) : undefined),
  };
}
