#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../harness/plumbing/input-error.js';
import { plainText } from '../harness/plumbing/text.js';
import { guardOutputs } from './guard-outputs.js';
import { exitOnSignals } from './signals.js';

const BAD_INPUT = 2;
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  run: async () => (await import('./run.js')).addRunCommand,
  replay: async () => (await import('./replay.js')).addReplayCommand,
  shrink: async () => (await import('./shrink.js')).addShrinkCommand,
  defects: async () => (await import('./defects.js')).addDefectsCommand,
  audit: async () => (await import('./audit.js')).addAuditCommand,
  registry: async () => (await import('./registry.js')).addRegistryCommand,
  diff: async () => (await import('./diff.js')).addDiffCommand,
  merge: async () => (await import('./merge.js')).addMergeCommand,
  init: async () => (await import('./init.js')).addInitCommand,
};

const { version, description } = createRequire(import.meta.url)('lockcheck/package.json');
const program = new Command('lockcheck')
  .description(description)
  .version(version)
  .addHelpText(
    'after',
    '\nExit status: 0 all held, 1 a property failed, 2 bad usage or input, 3 inconclusive.',
  )
  .hook('preAction', (_, command) => guardOutputs(command))
  .exitOverride();

// Importing every command would slow the start of each.
const asked = Object.hasOwn(COMMANDS, process.argv[2]) ? [process.argv[2]] : Object.keys(COMMANDS);
for (const name of asked) (await COMMANDS[name]())(program);

exitOnSignals();

try {
  await program.parseAsync();
} catch (error) {
  const isDone = error instanceof CommanderError && error.exitCode === 0;
  // Anything else is a fault in lockcheck, or in a subject's own property: its stack is the clue.
  const text =
    error instanceof InputError ? error.message : String((error as Error)?.stack ?? error);
  if (!(error instanceof CommanderError))
    console.error(`error: ${text.split('\n').map(plainText).join('\n')}`);
  process.exitCode = isDone ? 0 : BAD_INPUT;
}
// A subject's import may have left a timer running.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
