// Runs once for each rendered frame, so what it writes differs between peers. Plain arithmetic
// will do: nothing here feeds the simulation.
import type { Battle } from '../../core/battle.js';
import { debuffs } from '../../debuffs/kind.js';
import { type Agent, agents } from '../kind.js';
import { DISSOLVE_SECONDS } from '../lifecycle.js';
import type { DamageType } from '../vocabulary.js';
import { showSelection } from './selection.js';

const SETTLED = 0.001;

function approach(shown: number, wanted: number, share: number): number {
  return Math.abs(wanted - shown) < SETTLED ? wanted : shown + (wanted - shown) * share;
}

function afflictionsOf({ world }: Battle, { FDebuffing }: Agent): (DamageType | undefined)[] {
  return FDebuffing.SlowCausers.concat(FDebuffing.TemporalDmgCausers).map((id) => {
    const debuff = world.find(debuffs, id);
    return (debuff?.FSlowDebuff ?? debuff?.FTemporalDmgDebuff)?.DmgType;
  });
}

function drawMaterial(battle: Battle, agent: Agent, share: number): void {
  const material = agent.FAnimating;
  const afflictions = afflictionsOf(battle, agent);
  material.HitGlow = agent.FBeingHit.GlowTime / agent.FHit.GlowSeconds;
  material.Dissolve = agent.FDying.bInitialized
    ? 1 - agent.FDying.DeathDissolveTime / DISSOLVE_SECONDS
    : agent.FAppearing.DissolveTime / DISSOLVE_SECONDS;
  material.IceFx = Number(afflictions.includes('ice'));
  material.FireFx = Number(afflictions.includes('fire'));
  material.PoisonFx = Number(afflictions.includes('poison'));
  material.IceFxInterped = approach(material.IceFxInterped, material.IceFx, share);
  material.FireFxInterped = approach(material.FireFxInterped, material.FireFx, share);
  material.PoisonFxInterped = approach(material.PoisonFxInterped, material.PoisonFx, share);
}

/** A player always sees the health of their own agents, and that of others after a hit. */
function drawHealthBar({ peer }: Battle, agent: Agent, share: number): void {
  const { FHealthBar: bar, FHealth } = agent;
  const isOwn = agent.FAgentController.OwningPlayerSlot === peer.localPlayer;
  bar.TargetRatio = FHealth.Current / FHealth.Maximum;
  bar.CurrentRatio = approach(bar.CurrentRatio, bar.TargetRatio, share);
  bar.Opacity = approach(bar.Opacity, Number(isOwn || agent.FBeingHit.HealthBarTimer > 0), share);
}

export function drawAgents(battle: Battle, seconds: number): void {
  for (const agent of battle.world.all(agents)) {
    const { FVisualizing, FBeingSelect } = agent;
    const share = Math.min(agent.FVisualize.SmoothingPerSecond * seconds, 1);
    const shown = FVisualizing.Location;
    const actual = agent.FLocating.Location;
    FVisualizing.Location = {
      x: approach(shown.x, actual.x, share),
      y: approach(shown.y, actual.y, share),
      z: approach(shown.z, actual.z, share),
    };
    FVisualizing.TextPopTimeLeft =
      agent.FAgentEventRT.Events > 0
        ? agent.FTextPop.Seconds
        : Math.max(FVisualizing.TextPopTimeLeft - seconds, 0);
    showSelection(battle, agent);
    const isLit = agent.Selected || agent.BeingSelect;
    FBeingSelect.Highlight = approach(FBeingSelect.Highlight, Number(isLit), share);
    drawMaterial(battle, agent, share);
    drawHealthBar(battle, agent, share);
  }
}
