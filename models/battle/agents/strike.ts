import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { isBlocked } from '../core/surroundings.js';
import { yawOf } from '../maths/trigonometry.js';
import { clipSeconds, pickClip } from './clips.js';
import { raise } from './events.js';
import type { Agent } from './kind.js';
import { face } from './movement/turn.js';
import { chestOf, isActive, matches, radiusOf } from './queries.js';
import { landBlow, shoot } from './shoot.js';
import { targetOf } from './trace.js';
import { unitOf } from './units.js';

const AIM_SECONDS = { least: 0.1, most: 0.5 };
const ON_TARGET_RADIANS = 0.4;

/** A rule: where an attacker takes its target to be. */
export function aimPointOf(target: Agent): Vector {
  return target.FLocating.Location;
}

/** One that could not get its aim last time closes in to half its range. */
export function isInRange(battle: Battle, agent: Agent, target: Agent): boolean {
  const { maths } = battle;
  const bodies = maths.f64.add(radiusOf(battle, agent), radiusOf(battle, target));
  const reach = maths.f64.mulAdd(
    unitOf(agent).range,
    agent.FAttacking.bAimFailed ? 0.5 : 1,
    bodies,
  );
  return maths.groundDistance(agent.FLocating.Location, target.FLocating.Location) <= reach;
}

function hasClearShot(battle: Battle, agent: Agent, target: Agent): boolean {
  const kinds = agent.FDamage.Query.Obstacle;
  if (Math.abs(agent.FMoving.SteeringAngle) > ON_TARGET_RADIANS) return false;
  return !battle.rule(isBlocked)(battle, chestOf(battle, agent), chestOf(battle, target), kinds);
}

function aim(battle: Battle, agent: Agent, target: Agent): void {
  const { maths } = battle;
  const attacking = agent.FAttacking;
  const toTarget = maths.sub(battle.rule(aimPointOf)(target), agent.FLocating.Location);
  face(battle, agent, yawOf(maths, toTarget));
  attacking.AimTime = maths.countUp(attacking.AimTime);
  if (attacking.AimTime < AIM_SECONDS.least) return;
  if (agent.FBeingHit.AnimTime === 0 && hasClearShot(battle, agent, target)) {
    attacking.State = 'striking';
    attacking.ATKTime = 0;
    pickClip(agent, 'attack');
  } else if (attacking.AimTime > AIM_SECONDS.most) {
    attacking.State = 'ready';
    attacking.bAimFailed = true;
  }
}

/** The blow falls when the attack's clip ends, on a target that is still there for it. */
function swing(battle: Battle, agent: Agent, target: Agent | undefined): void {
  const attacking = agent.FAttacking;
  attacking.ATKTime = battle.maths.countUp(attacking.ATKTime);
  if (attacking.ATKTime < clipSeconds(agent, 'attack')) return;
  const unit = unitOf(agent);
  attacking.State = 'cooling';
  attacking.CoolTime = unit.coolSeconds;
  attacking.bAimFailed = false;
  if (!target || !matches(target, agent.FDamage.Query) || !isInRange(battle, agent, target)) return;
  raise(battle, agent, 'attack', target.id);
  if (unit.shoots) battle.rule(shoot)(battle, agent, target);
  else landBlow(battle, agent, target);
}

/** Ready, aiming, striking, cooling, and ready again. */
export function strike(battle: Battle, agent: Agent): void {
  const attacking = agent.FAttacking;
  const isAttacking = agent.FBehaving.ActiveBehavior === 'attack' && isActive(agent);
  const target = isAttacking ? targetOf(battle, agent) : undefined;
  if (attacking.State === 'cooling') {
    attacking.CoolTime = battle.maths.countDown(attacking.CoolTime);
    if (attacking.CoolTime === 0) attacking.State = 'ready';
  } else if (attacking.State === 'striking') {
    swing(battle, agent, target);
  } else if (target) {
    if (attacking.State === 'ready') attacking.AimTime = 0;
    attacking.State = 'aiming';
    aim(battle, agent, target);
  }
}
