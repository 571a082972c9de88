#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../harness/input-error.js';
import { plainText } from '../harness/report/plain-text.js';
import { addAuditCommand } from './audit.js';
import { addDefectsCommand } from './defects.js';
import { addDiffCommand } from './diff.js';
import { addInitCommand } from './init.js';
import { addMergeCommand } from './merge.js';
import { addRegistryCommand } from './registry.js';
import { addReplayCommand } from './replay.js';
import { addRunCommand } from './run.js';
import { addShrinkCommand } from './shrink.js';

const BAD_INPUT = 2;

const { version, description } = createRequire(import.meta.url)('lockcheck/package.json');
const program = new Command('lockcheck')
  .description(description)
  .version(version)
  .addHelpText(
    'after',
    '\nExit status: 0 all held, 1 a property failed, 2 bad usage or input, 3 inconclusive.',
  )
  .exitOverride();

addRunCommand(program);
addReplayCommand(program);
addShrinkCommand(program);
addDefectsCommand(program);
addAuditCommand(program);
addRegistryCommand(program);
addDiffCommand(program);
addMergeCommand(program);
addInitCommand(program);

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
