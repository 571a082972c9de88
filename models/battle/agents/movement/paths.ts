import { defineFragment, int, type Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { ALL_OBSTACLES, isBlocked } from '../../core/surroundings.js';
import { flat, rightOf } from '../../maths/vectors.js';
import { type Agent, agents } from '../kind.js';
import { fingerprintOf } from '../path-fingerprint.js';
import { chestOf } from '../queries.js';

const REPLAN_SECONDS = 1;
/** Every agent gets a turn within this many ticks. */
const ROUND_TICKS = 4;
const DETOUR_METRES = [3, -3, 6, -6];
const WAYPOINT_METRES = 0.6;
/** How far a goal may move before the path no longer leads to it. */
const DRIFT_METRES = 1;

export const FPathPlanner = defineFragment('FPathPlanner', { fields: { Cursor: int } });

export function setPath({ FNavigating }: Agent, points: readonly Vector[]): void {
  FNavigating.PathPoints = points;
  FNavigating.PathFingerprint = fingerprintOf(points);
}

/** Round an obstacle if one is in the way; else diagonally and then straight, as on a grid. */
function cornerOnWay(battle: Battle, from: Vector, to: Vector): Vector {
  const { maths } = battle;
  const blocked = (a: Vector, b: Vector) => battle.rule(isBlocked)(battle, a, b, ALL_OBSTACLES);
  if (blocked(from, to)) {
    const middle = maths.lerp(from, to, 0.5);
    const side = rightOf(maths.bearing(from, to));
    for (const metres of DETOUR_METRES) {
      const corner = maths.addScaled(middle, side, metres);
      if (blocked(from, corner) || blocked(corner, to)) continue;
      battle.reached('path-detoured');
      return corner;
    }
  }
  const { x, y } = maths.sub(to, from);
  const diagonal = { x: Math.sign(x), y: Math.sign(y), z: 0 };
  return maths.addScaled(from, diagonal, Math.min(Math.abs(x), Math.abs(y)));
}

function plan(battle: Battle, agent: Agent): void {
  const { FNavigating, FMoving } = agent;
  if (!FMoving.bMovingToGoal || FNavigating.PreviousNavMode !== 'path') return;
  if (FNavigating.TimeLeft > 0 && !FMoving.bHasRecentSceneHit) return;
  const from = chestOf(battle, agent);
  const to = flat(FMoving.Goal, from.z);
  setPath(agent, [cornerOnWay(battle, from, to), to]);
  FNavigating.CurrentPathIndex = 0;
  FNavigating.bIsPathPatched = false;
  FNavigating.TimeLeft = REPLAN_SECONDS;
  battle.reached('path-planned');
}

/** Planning is dear, so agents take turns at it. */
export function planPaths(battle: Battle): void {
  const all = battle.world.all(agents);
  const planner = battle.world.globals.get(FPathPlanner);
  for (let turns = Math.ceil(all.length / ROUND_TICKS); turns > 0; turns--) {
    planner.Cursor = (Math.abs(planner.Cursor) + 1) % all.length;
    plan(battle, all[planner.Cursor]);
  }
}

/** The point to walk to now. A path is patched once for a goal that moves, and then given up. */
export function followPath(battle: Battle, agent: Agent): Vector {
  const { maths } = battle;
  const navigating = agent.FNavigating;
  const { Goal } = agent.FMoving;
  const points = navigating.PathPoints;
  navigating.TimeLeft = maths.countDown(navigating.TimeLeft);
  const end = points.at(-1);
  if (end && maths.groundDistance(end, Goal) > DRIFT_METRES) {
    if (navigating.bIsPathPatched) navigating.TimeLeft = 0;
    setPath(agent, navigating.bIsPathPatched ? [] : [...points.slice(0, -1), Goal]);
    navigating.bIsPathPatched = true;
    battle.reached('path-patched');
    return Goal;
  }
  const next = points[navigating.CurrentPathIndex];
  if (!next) return Goal;
  if (maths.groundDistance(agent.FLocating.Location, next) < WAYPOINT_METRES) {
    navigating.CurrentPathIndex++;
  }
  return next;
}
