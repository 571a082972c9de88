import type { Command } from 'commander';
import { describeRegistry } from '../harness/audit/describe-registry.js';
import { registryOf } from '../harness/audit/registry-of.js';
import { writeJson } from './publish.js';
import { withWorkbench } from './workbench.js';

export function addRegistryCommand(program: Command): void {
  program
    .command('registry')
    .description('list the fragments, fields and tags that a subject saves, hashes and excuses')
    .argument('<subject>', 'battle, or the path of a subject module that has a registry')
    .option('--json <file>', 'write the listing as JSON')
    .action((reference: string, flags: { json?: string }) =>
      withWorkbench(async (load) => {
        const listing = registryOf((await load(reference)).subject);
        console.log(describeRegistry(listing));
        const { fields: _, ...rows } = listing;
        if (flags.json) await writeJson(flags.json, rows);
      }),
    );
}
