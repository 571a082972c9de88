import { answerRepair, applyRepair, requestRepair } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Feature } from '../core/feature.js';
import { restoreBattle, saveBattle } from '../core/protocol.js';

/** The subject's ticks between checkpoints. */
const CHECKPOINT_TICKS = 10;

/** A request without hashes asks to rejoin. */
interface RepairRequest {
  readonly hashes?: Uint8Array;
}

type RepairResponse = { readonly differences: Uint8Array } | { readonly snapshot: Uint8Array };

function repairHistory(): { latestTick: number | undefined } {
  return { latestTick: undefined };
}

/** If the checkpoint after a repair fails too, a second repair would fare no better. */
function askForRepair(battle: Battle): RepairRequest {
  const { latestTick } = battle.local(repairHistory);
  const ticksSince = battle.world.tick - (latestTick ?? -Infinity);
  const isSecondInARow = ticksSince >= 0 && ticksSince <= CHECKPOINT_TICKS;
  return isSecondInARow ? {} : { hashes: requestRepair(battle.world) };
}

function answer(battle: Battle, { hashes }: RepairRequest): RepairResponse {
  if (hashes) return { differences: answerRepair(battle.world, hashes) };
  return { snapshot: battle.rule(saveBattle)(battle) };
}

/** A rule: the damaged peer takes in the healthy one's answer. */
export function mend(battle: Battle, response: RepairResponse): void {
  const history = battle.local(repairHistory);
  if ('differences' in response) {
    applyRepair(battle.world, response.differences);
    history.latestTick = battle.world.tick;
  } else {
    battle.rule(restoreBattle)(battle, response.snapshot);
    history.latestTick = undefined;
  }
}

export const repairFeature: Feature = {
  methods: (battle) => ({
    repairRequest: () => askForRepair(battle),
    repairResponse: (request: RepairRequest) => answer(battle, request),
    applyRepair: (response: RepairResponse) => battle.rule(mend)(battle, response),
  }),
};
