import { commandCount } from '../../contract/scenario.js';
import { rearrange } from './rearrange.js';
import { removeCommands, removeDifferences, removeFaultyCommand } from './remove-parts.js';
import { searchShorter } from './search-shorter.js';
import { cutTailLoosely, shortenTime } from './shorten-time.js';
import type { Pass, Shrinker } from './shrinker.js';
import { mergeLabels, renumberLabels } from './simplify-labels.js';
import { removeFaults, removePeers, retimeFaults, simplifyFaults } from './simplify-network.js';
import { aimPlan, simplifyArguments, simplifyPlan, simplifySettings } from './simplify-values.js';

/** These make every later play cheaper, so they come first. */
const CUTS: Pass[] = [
  cutTailLoosely,
  removePeers,
  removeFaults,
  aimPlan,
  simplifyPlan,
  removeCommands,
  removeFaultyCommand,
  mergeLabels,
];

async function cut(shrinker: Shrinker): Promise<void> {
  for (const pass of CUTS) await pass(shrinker);
}

/** A pass that searches at random is dear, and has new hope only once the case has halved. */
function searching(pass: Pass): Pass {
  let countBefore = Infinity;
  return async (shrinker) => {
    if (2 * commandCount(shrinker.scenario) > countBefore) return;
    await pass(shrinker);
    countBefore = commandCount(shrinker.scenario);
  };
}

/** Ten seconds' work. In a heavy game, these passes would take minutes for a small gain. */
const RATION = 1e9;

function rationed(pass: Pass, rations = 1): Pass {
  let left = rations * RATION;
  return async (shrinker) => {
    left -= await shrinker.within(left, pass);
  };
}

export function shrink(shrinker: Shrinker): Promise<void> {
  return shrinker.runToFixedPoint([
    ...CUTS,
    rationed(searching((one) => searchShorter(one, cut))),
    rationed(searching(rearrange), 4),
    rationed(simplifySettings),
    rationed(simplifyArguments),
    rationed(retimeFaults),
    rationed(simplifyFaults),
    rationed(shortenTime),
    (one) =>
      one.attemptScenario({ ticks: Math.min(one.scenario.ticks, Math.max(1, one.failure.tick)) }),
    removeDifferences,
    renumberLabels,
    (one) => one.attempt({ defect: undefined }),
  ]);
}
