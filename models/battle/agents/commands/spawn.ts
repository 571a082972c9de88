import * as fc from 'fast-check';
import { fresh, ref } from '../../../../harness/contract/index.js';
import { coordinate, type Generated, netIdOf, withOverrides } from '../../core/arguments.js';
import type { Battle } from '../../core/battle.js';
import { command } from '../../core/feature.js';
import { spawnEntity } from '../../core/spawn-entity.js';
import { groundHeight } from '../../core/surroundings.js';
import { flat } from '../../maths/vectors.js';
import { equip } from '../adopt-changes.js';
import { rollStartFrames } from '../animate.js';
import { switchTo } from '../behaviors/choose.js';
import { raise } from '../events.js';
import { settleHere } from '../home.js';
import { type Agent, agents } from '../kind.js';
import { showToNeighbours } from '../movement/avoid.js';
import { face, orient } from '../movement/turn.js';
import { agentLabelled, enemiesOf, TEAM_COUNT } from '../queries.js';
import { doubleMagnitude, floatMagnitude } from './magnitudes.js';
import { applySettings, settings } from './settings.js';

const team = fc.nat(TEAM_COUNT - 1);
const placement = { team, x: coordinate, y: coordinate };
const extras = {
  ...settings,
  health: fc.integer({ min: 1, max: 200 }),
  damage: fc.nat(200),
  /** In eighths of a turn. */
  facing: fc.integer({ min: -4, max: 4 }),
};
const tinyStartValues = {
  tilt: doubleMagnitude,
  /** The speed at which it is sliding backward along x. */
  skid: doubleMagnitude,
  averageSpeed: floatMagnitude,
};

type AgentArgs = Generated<typeof placement> &
  Partial<Generated<typeof extras & typeof tinyStartValues>>;

function place(battle: Battle, agent: Agent, args: AgentArgs): void {
  const { FLocating, FMoving } = agent;
  FLocating.Location = flat(args, battle.rule(groundHeight)(battle, args.x, args.y));
  FLocating.PreLocation = FLocating.Location;
  agent.FReinforce.CommandCenter = FLocating.Location;
  settleHere(agent);
  const yaw = battle.maths.f64.mul(args.facing ?? 0, Math.PI / 4);
  orient(battle, agent, yaw);
  face(battle, agent, yaw);
  FMoving.bCachedHitGround = true;
  if (args.tilt) FMoving.CurrentTilt = { x: args.tilt, y: 0, z: 0 };
  if (args.skid) FMoving.CurrentVelocity = { x: -args.skid, y: 0, z: 0 };
  if (args.averageSpeed) FMoving.AverageSpeed = args.averageSpeed;
}

export function spawnAgent(battle: Battle, args: AgentArgs): Agent {
  const agent = spawnEntity(battle, agents);
  const { FTeam, FAgentController, FHealth } = agent;
  FTeam.index = args.team;
  FTeam.PreviousIndex = args.team;
  FAgentController.OwningPlayerSlot = args.team;
  agent.FTrace.Query = enemiesOf(args.team);
  agent.FDamage.Query = enemiesOf(args.team);
  agent.FNavigation.FlowFieldToUse = 'inward';
  place(battle, agent, args);
  applySettings(agent, args);
  equip(battle, agent);
  if (args.health) FHealth.Current = FHealth.Maximum = args.health;
  if (args.damage !== undefined) agent.FDamage.Damage = args.damage;
  agent.FAgentControlling.PreviousControlMode = FAgentController.ControlMode;
  rollStartFrames(agent);
  showToNeighbours(battle, agent);

  agent.FAppearingTag = agent.FAppear.bEnable;
  switchTo(battle, agent, agent.FAppearingTag ? 'appear' : 'idle');
  if (!agent.FAppearingTag) raise(battle, agent, 'appear');
  return agent;
}

const required = { id: fresh('agent'), ...placement };
/** An escort is a twin on the same spot. It has no label, and its deeds count as its leader's. */
const escort = fc.constant(true);

export const ordinarySpawnArgs = withOverrides(required, { ...extras, escort });

export const spawn = command(
  withOverrides(required, { ...extras, ...tinyStartValues, escort }),
  (battle, args) => {
    const leader = spawnAgent(battle, args);
    leader.FAgentController.LockstepNetID = netIdOf(args.id);
    if (args.escort) spawnAgent(battle, args).FStatistics.CreditToEntity = leader.id;
  },
);

export const configure = command(
  withOverrides({ agent: ref('agent') }, { ...settings, team }),
  (battle, args) => {
    const agent = agentLabelled(battle, args.agent);
    if (!agent) return;
    applySettings(agent, args);
    if (args.team !== undefined) agent.FTeam.index = args.team;
  },
);
