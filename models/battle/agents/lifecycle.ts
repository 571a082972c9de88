import type { Battle } from '../core/battle.js';
import { deadZoneVector } from '../maths/vectors.js';
import { clipSeconds, pickClip } from './clips.js';
import { raise } from './events.js';
import type { Agent } from './kind.js';
import { statisticsOf } from './statistics.js';

const APPEAR_DELAY_SECONDS = 0.1;
export const DISSOLVE_SECONDS = 0.2;
const CORPSE_SECONDS = 0.75;
const CORPSE_SOLID_SECONDS = 0.3;
const CORPSE_SLIDE_SPEED = 1.5;

/** After a short delay, the entrance and the fade-in play. Until then nothing can hurt it. */
export function appear(battle: Battle, agent: Agent): void {
  if (!agent.FAppearingTag) return;
  const { maths } = battle;
  const appearing = agent.FAppearing;
  if (!appearing.bInitialized) {
    appearing.bInitialized = true;
    pickClip(agent, 'appear');
    appearing.AnimTime = clipSeconds(agent, 'appear');
    appearing.DissolveTime = DISSOLVE_SECONDS;
  }
  appearing.Time = maths.countUp(appearing.Time);
  if (appearing.bStarted) {
    appearing.AnimTime = maths.countDown(appearing.AnimTime);
    appearing.DissolveTime = maths.countDown(appearing.DissolveTime);
  } else if (appearing.Time >= APPEAR_DELAY_SECONDS) {
    appearing.bStarted = true;
    raise(battle, agent, 'appear');
  }
  agent.FAppearingTag = agent.FAppear.bEnable && appearing.AnimTime + appearing.DissolveTime > 0;
}

function beginDying(agent: Agent): void {
  const dying = agent.FDying;
  dying.bInitialized = true;
  pickClip(agent, 'death');
  dying.Duration = CORPSE_SECONDS;
  dying.DeathAnimTime = clipSeconds(agent, 'death');
  dying.DeathDissolveTime = DISSOLVE_SECONDS;
  dying.DisableCollisionWithAgentTimer = CORPSE_SOLID_SECONDS;
}

function payBounty(battle: Battle, { FDying, FStatistics }: Agent): void {
  const killer = FDying.bIsSuicide ? undefined : statisticsOf(battle, FDying.Instigator);
  if (!killer) return;
  killer.TotalKills++;
  killer.TotalScore += FStatistics.SelfScore;
  battle.reached('kill-credited');
}

/** The body slides, lies and fades. It is marked for one tick, for others to see, and then goes. */
export function die(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const dying = agent.FDying;
  if (agent.FDestroyingTag) {
    payBounty(battle, agent);
    battle.world.destroy(agent);
    battle.reached('agent-removed');
    return;
  }
  if (!agent.FDyingTag) return;
  if (!dying.bInitialized) beginDying(agent);
  dying.Time = maths.countUp(dying.Time);
  dying.DeathAnimTime = maths.countDown(dying.DeathAnimTime);
  dying.DisableCollisionWithAgentTimer = maths.countDown(dying.DisableCollisionWithAgentTimer);
  if (dying.DeathAnimTime > 0) {
    agent.FMoving.CurrentVelocity = maths.scale(
      deadZoneVector(dying.HitDirection),
      CORPSE_SLIDE_SPEED,
    );
  }
  if (dying.Time > dying.Duration)
    dying.DeathDissolveTime = maths.countDown(dying.DeathDissolveTime);
  agent.FDestroyingTag = !agent.FDeath.bEnable || dying.DeathDissolveTime === 0;
}

export function age({ maths }: Battle, { FStatistics, FDyingTag }: Agent): void {
  if (FStatistics.bEnable && !FDyingTag)
    FStatistics.TotalTime = maths.countUp(FStatistics.TotalTime);
}
