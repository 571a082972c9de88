import type { Battle } from '../../core/battle.js';
import { roll } from '../../maths/roll.js';
import { distanceFromHome, homeOf, settleHere } from '../home.js';
import type { Agent } from '../kind.js';
import { locateLoot } from '../loot-rules.js';
import { agentsNear } from '../queries.js';
import { type Conduct, headFor } from './conduct.js';

const STRAYED_METRES = 3.5;
const HOME_METRES = { free: 1, taken: 2.5 };
const GATE_SECONDS = 0.5;
const GIVE_UP_SECONDS = 3;
/** A return that starts this soon after one was broken off goes on with its clock. */
const OSCILLATION_SECONDS = 3;

function inspectHome(battle: Battle, agent: Agent): void {
  const { FReturning } = agent;
  const home = homeOf(agent);
  FReturning.SpaceGateCooldown = GATE_SECONDS;
  FReturning.bGoalBlocked = agentsNear(battle, home, HOME_METRES.taken).some(
    (other) => other !== agent,
  );
  FReturning.bGoalCoveredByGather = agent.FGathering.CurrentTargets.some((id) => {
    const loot = battle.rule(locateLoot)(battle, id);
    return loot !== undefined && battle.maths.groundDistance(loot, home) <= STRAYED_METRES;
  });
}

export const returnHome: Conduct = {
  wants(battle, agent) {
    const { FReturn, FReturning, FBehaving } = agent;
    if (!FReturn.bEnable || FReturning.bJustFinished || FReturning.bPendingFailReset) return false;
    return (
      FBehaving.ActiveBehavior === 'return' || distanceFromHome(battle, agent) > STRAYED_METRES
    );
  },
  enter({ maths }, { FReturning, FDeterminism }) {
    FReturning.ElapsedTime = FReturning.OscillationWindowLeft > 0 ? FReturning.CarriedGateTime : 0;
    FReturning.RolledInitDelay = maths.f32.mul(roll(FDeterminism), 0.5);
  },
  run(battle, agent) {
    const { maths } = battle;
    const returning = agent.FReturning;
    returning.ElapsedTime = maths.countUp(returning.ElapsedTime);
    if (returning.ElapsedTime < returning.RolledInitDelay) return;
    returning.SpaceGateCooldown = maths.countDown(returning.SpaceGateCooldown);
    if (returning.SpaceGateCooldown === 0) inspectHome(battle, agent);
    headFor(agent, homeOf(agent), 'path');
    const nearEnough = returning.bGoalBlocked ? HOME_METRES.taken : HOME_METRES.free;
    if (distanceFromHome(battle, agent) <= nearEnough) returning.bJustFinished = true;
    else if (returning.ElapsedTime > GIVE_UP_SECONDS) returning.bPendingFailReset = true;
  },
  exit(_, { FReturning }) {
    FReturning.CarriedGateTime = FReturning.ElapsedTime;
    FReturning.OscillationWindowLeft = OSCILLATION_SECONDS;
  },
};

/** An agent that got home is healed. One that could not makes its home where it stands. */
export function concludeReturn({ maths }: Battle, agent: Agent): void {
  const { FReturning, FHealth } = agent;
  FReturning.OscillationWindowLeft = maths.countDown(FReturning.OscillationWindowLeft);
  if (!FReturning.bJustFinished && !FReturning.bPendingFailReset) return;
  if (agent.FBehaving.ActiveBehavior === 'return') return;
  if (FReturning.bPendingFailReset) settleHere(agent);
  else if (!agent.FDyingTag && !FHealth.bLockHealth) FHealth.Current = FHealth.Maximum;
  FReturning.bJustFinished = false;
  FReturning.bPendingFailReset = false;
  FReturning.OscillationWindowLeft = 0;
}
