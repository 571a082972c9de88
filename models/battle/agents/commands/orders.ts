import * as fc from 'fast-check';
import { ref } from '../../../../harness/contract/index.js';
import { coordinate, withOverrides } from '../../core/arguments.js';
import type { Battle } from '../../core/battle.js';
import { command } from '../../core/feature.js';
import { flat } from '../../maths/vectors.js';
import { switchTo } from '../behaviors/choose.js';
import { headFor } from '../behaviors/conduct.js';
import { stopMontage, VARIANT_COUNT } from '../clips.js';
import type { Agent } from '../kind.js';
import { agentLabelled } from '../queries.js';
import { cancelOrders, nextTaskId } from '../tasks.js';

const agent = ref('agent');
const yes = fc.constant(true);

/** Only an agent that can be selected takes orders. */
function commanded(battle: Battle, label: string): Agent | undefined {
  const found = agentLabelled(battle, label);
  return found?.FSelect.bEnable && !found.FDyingTag ? found : undefined;
}

export const moveTo = command(
  withOverrides(
    { agent, x: coordinate, y: coordinate },
    { via: fc.constantFrom('flowField', 'direct'), locked: yes },
  ),
  (battle, args) => {
    const walker = commanded(battle, args.agent);
    if (!walker) return;
    cancelOrders(walker);
    stopMontage(walker);
    switchTo(battle, walker, 'move');
    headFor(walker, flat(args), args.via ?? 'path');
    walker.FMoving.ActiveMoveToTaskID = battle.rule(nextTaskId)(battle);
    walker.FMoving.bMoveToLocked = args.locked ?? false;
  },
);

/** It follows the target anywhere. An interruptible order ends when the attacker is hit. */
export const attack = command(
  withOverrides({ agent, target: agent }, { interruptible: yes }),
  (battle, args) => {
    const attacker = commanded(battle, args.agent);
    const target = agentLabelled(battle, args.target);
    if (!attacker || !target || attacker === target) return;
    cancelOrders(attacker);
    stopMontage(attacker);
    const tracing = attacker.FTracing;
    tracing.LockedTarget = target.id;
    tracing.ActiveChaseAttackTaskID = battle.rule(nextTaskId)(battle);
    tracing.bChaseAttackInterruptible = args.interruptible ?? false;
    tracing.TimeLeft = 0;
  },
);

/** Holds the stick for as many ticks as the vector is long. */
export const steer = command(
  withOverrides({ agent, x: coordinate, y: coordinate }, {}),
  (battle, args) => {
    const moving = commanded(battle, args.agent)?.FMoving;
    if (moving) moving.PendingInputVector = battle.maths.add(moving.PendingInputVector, flat(args));
  },
);

/** Plays a montage, which holds the agent in place until it ends or is broken off. */
export const emote = command(
  withOverrides(
    { agent, clip: fc.nat(VARIANT_COUNT - 1) },
    { rate: fc.constantFrom(0.5, 2), looping: yes },
  ),
  (battle, args) => {
    const animating = commanded(battle, args.agent)?.FAnimating;
    if (!animating) return;
    animating.Level3State = 'montage';
    animating.SelectedMontageAnimIndex = args.clip;
    animating.MontagePlayRate = args.rate ?? 1;
    animating.bMontageLooping = args.looping ?? false;
  },
);
