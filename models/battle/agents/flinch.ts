import type { Battle } from '../core/battle.js';
import { pickClip, stopMontage } from './clips.js';
import type { Agent } from './kind.js';

const JIGGLE_SECONDS = 0.25;
/** How long the health bar shows, and its owner stays alarmed. */
const ALARM_SECONDS = 1.5;
const GLOW_COOLDOWN_SECONDS = 0.5;
/** Without it, quick blows would keep their victim from ever striking back. */
const FLINCH_COOLDOWN_SECONDS = 1;

export function flinch(agent: Agent): void {
  const { FBeingHit: hit, FHit } = agent;
  hit.JiggleTime = JIGGLE_SECONDS;
  hit.HealthBarTimer = ALARM_SECONDS;
  stopMontage(agent);
  if (hit.GlowCooldownTimer === 0) {
    hit.GlowTime = FHit.GlowSeconds;
    hit.GlowCooldownTimer = GLOW_COOLDOWN_SECONDS;
  }
  if (hit.AnimCooldownTimer === 0) {
    hit.AnimTime = FHit.FlinchSeconds;
    hit.AnimCooldownTimer = FLINCH_COOLDOWN_SECONDS;
    pickClip(agent, 'hit');
  }
}

/** Runs down the timers that a hit started. The alarm outlasts all the others. */
export function recover({ maths }: Battle, { FBeingHit: hit, FScaling }: Agent): void {
  if (hit.HealthBarTimer === 0) return;
  const { f64 } = maths;
  hit.HealthBarTimer = maths.countDown(hit.HealthBarTimer);
  hit.GlowTime = maths.countDown(hit.GlowTime);
  hit.GlowCooldownTimer = maths.countDown(hit.GlowCooldownTimer);
  hit.AnimTime = maths.countDown(hit.AnimTime);
  hit.AnimCooldownTimer = maths.countDown(hit.AnimCooldownTimer);
  hit.JiggleTime = maths.countDown(hit.JiggleTime);
  const wider = f64.add(1, hit.JiggleTime);
  FScaling.JiggleMultiplier = { x: wider, y: wider, z: f64.sub(1, hit.JiggleTime) };
}
