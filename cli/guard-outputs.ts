import { Console } from 'node:console';
import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { ownStreamAt, realPathOf } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';

const OUTPUT_FLAGS = ['json', 'junit', 'html', 'coverage'];
const MODULE_FILE = /\.(?:[cm]?[jt]sx?|h|hpp)$/;

/** A forgotten file name, as in `replay --json corpus/game/*.json`, makes an input the output. */
async function preciousContentOf(path: string): Promise<string | undefined> {
  if (MODULE_FILE.test(path)) return 'source code';
  const { readCase } = await import('../harness/corpus/read-cases.js');
  return readCase(path).then(
    () => 'a stored case',
    () => undefined,
  );
}

/** Refuses, before any work is done, a report file whose writing would destroy something. */
export async function guardOutputs(command: Command): Promise<void> {
  const taken = new Map<string, string>();
  for (const input of command.args) {
    if (await stat(input).catch(() => undefined)) taken.set(await realPathOf(input), 'an input');
  }
  for (const flag of OUTPUT_FLAGS) {
    const path: string | undefined = command.getOptionValue(flag);
    if (!path) continue;
    const old = await stat(path).catch(() => undefined);
    if (old?.isDirectory()) throw new InputError(`--${flag} ${path} is a folder. Name a file.`);
    if (old?.isCharacterDevice()) continue;
    // What reads a report from standard output must get nothing else.
    if ((await ownStreamAt(path)) === process.stdout)
      globalThis.console = new Console(process.stderr);
    const realPath = await realPathOf(path);
    const victim = taken.get(realPath) ?? (old?.isFile() && (await preciousContentOf(path)));
    if (victim) throw new InputError(`--${flag} ${path} would overwrite ${victim}.`);
    taken.set(realPath, `the file of --${flag}`);
  }
}
