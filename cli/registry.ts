import type { Command } from 'commander';
import { checkHeader, describeHeaderCheck } from '../harness/audit/check-header.js';
import { describeRegistry, registryOf } from '../harness/audit/registry.js';
import { readText } from '../harness/plumbing/files.js';
import { EXIT_STATUS } from './exit-status.js';
import { withWorkbench } from './workbench.js';
import { writeJson } from './write-json.js';

export function addRegistryCommand(program: Command): void {
  program
    .command('registry')
    .description('list the fragments, fields and tags that a subject saves, hashes and excuses')
    .argument('<subject>', 'battle, or the path of a subject module that has a registry')
    .option('--check <header>', 'compare it with the row macros of a C++ header instead')
    .option('--json <file>', 'write the listing, or the result of the check, as JSON')
    .action((reference: string, flags: { check?: string; json?: string }) =>
      withWorkbench(async (load) => {
        const listing = registryOf((await load(reference)).subject);
        if (flags.check !== undefined) {
          const check = checkHeader(listing, flags.check, await readText(flags.check));
          console.log(describeHeaderCheck(check));
          if (flags.json) await writeJson(flags.json, check);
          process.exitCode = EXIT_STATUS[check.differences.length > 0 ? 'fail' : 'pass'];
          return;
        }
        console.log(describeRegistry(listing));
        const { fields: _, ...rows } = listing;
        if (flags.json) await writeJson(flags.json, rows);
      }),
    );
}
