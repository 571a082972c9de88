import * as fc from 'fast-check';
import { ref } from '../../../../harness/contract/index.js';
import { withOverrides } from '../../core/arguments.js';
import { command } from '../../core/feature.js';
import { applyDebuffs } from '../../debuffs/apply-debuffs.js';
import { debuffOverrides } from '../../debuffs/debuff-params.js';
import { ZERO } from '../../maths/vectors.js';
import { dealDamage } from '../damage.js';
import { launch } from '../movement/walk.js';
import { agentLabelled } from '../queries.js';
import { DAMAGE_TYPES } from '../vocabulary.js';
import { doubleMagnitude } from './magnitudes.js';

const agent = ref('agent');
const sign = fc.integer({ min: -1, max: 1 });

const speed = fc.nat(12);

export const ordinaryImpulseArgs = withOverrides({ agent, x: sign, y: sign, speed }, { z: sign });

export const impulse = command(
  withOverrides({ agent, x: sign, y: sign, speed: fc.oneof(speed, doubleMagnitude) }, { z: sign }),
  (battle, { agent: label, x, y, z = 0, ...args }) => {
    const thrown = agentLabelled(battle, label);
    if (thrown) launch(battle, thrown, battle.maths.scale({ x, y, z }, args.speed));
  },
);

/** A blow from nowhere, or from the agent `by`, with any debuffs. */
export const hurt = command(
  withOverrides(
    { agent, amount: fc.oneof(fc.nat(200), fc.nat(30)) },
    { type: fc.constantFrom(...DAMAGE_TYPES), by: agent, ...debuffOverrides },
  ),
  (battle, args) => {
    const victim = agentLabelled(battle, args.agent);
    if (!victim) return;
    const source = args.by === undefined ? undefined : agentLabelled(battle, args.by);
    const hit = {
      amount: args.amount,
      type: args.type ?? 'normal',
      instigator: source?.id ?? 0,
      direction: source
        ? battle.maths.bearing(source.FLocating.Location, victim.FLocating.Location)
        : ZERO,
    };
    dealDamage(battle, victim, hit);
    applyDebuffs(battle, victim, args, hit);
  },
);
