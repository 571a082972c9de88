// Commands only write a new team, unit type, owner or control mode. All that follows from such a
// change happens here, on the next step.
import type { Query } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { settleHere } from './home.js';
import type { Agent } from './kind.js';
import { teamTrait } from './queries.js';
import { cancelOrders } from './tasks.js';
import { unitAt, unitOf } from './units.js';
import { PLAYER_NAMES } from './vocabulary.js';

function changeTeam(battle: Battle, agent: Agent): void {
  const { FTeam, FTrace, FDamage } = agent;
  const spareNewTeam = (query: Query): Query => ({
    ...query,
    None: (query.None & ~teamTrait(FTeam.PreviousIndex)) | teamTrait(FTeam.index),
  });
  FTrace.Query = spareNewTeam(FTrace.Query);
  FDamage.Query = spareNewTeam(FDamage.Query);
  FTeam.PreviousIndex = FTeam.index;
  agent.FTracing.TraceResult = 0;
  agent.FReinforcing.TargetEntries = [];
  battle.reached('team-changed');
}

/** Gives an agent its unit type's figures, and keeps the share of health that it has. */
export function equip({ maths: { f32 } }: Battle, agent: Agent): void {
  const { FHealth, FSubType } = agent;
  const unit = unitOf(agent);
  const growth = f32.div(unit.health, unitAt(FSubType.PreviousIndex).health);
  FHealth.Maximum = f32.mul(FHealth.Maximum, growth);
  FHealth.Current = f32.mul(FHealth.Current, growth);
  FSubType.PreviousIndex = FSubType.Index;
  agent.FDamage.Damage = unit.damage;
  agent.FMoving.FlyingHeight = unit.flyingHeight;
  agent.FMoving.RotationalResistance = unit.turnResistance;
  agent.FStatistics.SelfScore = unit.bounty;
}

/** A new owner's tally starts from nothing. */
function changeOwner({ FStatistics, FAgentController }: Agent): void {
  FStatistics.PlayerID = FAgentController.OwningPlayerSlot;
  FStatistics.PlayerName = PLAYER_NAMES[FStatistics.PlayerID & 3];
  FStatistics.TotalDamage = 0;
  FStatistics.TotalKills = 0;
  FStatistics.TotalScore = 0;
  FStatistics.TotalTime = 0;
}

export function adoptChanges(battle: Battle, agent: Agent): void {
  const { FTeam, FSubType, FAgentController, FAgentControlling } = agent;
  agent.FAgentEventRT.Events = 0;
  if (FTeam.index !== FTeam.PreviousIndex) changeTeam(battle, agent);
  if (FSubType.Index !== FSubType.PreviousIndex) equip(battle, agent);
  if (FAgentController.OwningPlayerSlot !== agent.FStatistics.PlayerID) changeOwner(agent);
  if (FAgentController.ControlMode !== FAgentControlling.PreviousControlMode) {
    FAgentControlling.PreviousControlMode = FAgentController.ControlMode;
    cancelOrders(agent);
    settleHere(agent);
  }
}
