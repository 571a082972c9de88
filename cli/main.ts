#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { EXIT_STATUS } from './exit-status.js';
import { guardOutputs } from './guard-outputs.js';
import { printError } from './print-error.js';
import { exitOnSignals } from './signals.js';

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
const [, , word] = process.argv;
const others = word === '--version' || word === '-V' ? [] : Object.keys(COMMANDS);
const asked = Object.hasOwn(COMMANDS, word) ? [word] : others;
for (const name of asked) (await COMMANDS[name]())(program);

exitOnSignals();

try {
  await program.parseAsync();
} catch (error) {
  const isDone = error instanceof CommanderError && error.exitCode === 0;
  if (!(error instanceof CommanderError)) printError(error);
  process.exitCode = EXIT_STATUS[isDone ? 'pass' : 'badInput'];
}
// A subject's import may have left a timer running.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
