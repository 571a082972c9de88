import * as fc from 'fast-check';
import { withOverrides } from '../core/arguments.js';
import { command } from '../core/feature.js';
import { playEffect } from '../fx/effects.js';
import { createHost } from './host.js';
import { hostOverrides, hostSettings, someOf } from './host-arguments.js';
import { actorHostType, soundHostType } from './props.js';
import { agentHostType } from './riders.js';

const { owner, onto, ...optional } = hostOverrides;
const metres = fc.integer({ min: -2, max: 2 });

/** Hangs an effect, an actor, a sound or the owner itself from something. */
export const attach = command(
  withOverrides(
    {
      what: fc.constantFrom('sparks', 'smoke', 'banner', 'decal', 'clash', 'horn', 'rider'),
      owner,
      onto,
    },
    {
      ...optional,
      x: metres,
      y: metres,
      LifeSpan: fc.constantFrom(0.2, 3, 6),
      bLockstepNetworked: fc.constant(false),
      effect: someOf({
        SubType_Index: fc.nat(2),
        StyleType_Index: fc.nat(2),
        InterpMode: fc.constantFrom('none', 'gpu'),
        LaunchSpeed: fc.integer({ min: 1, max: 6 }),
      }),
      sound: someOf({
        Volume: fc.constantFrom(0.5, 2, 0),
        Concurrency: fc.nat(2),
        RadiusThreshold: fc.nat(20),
      }),
    },
  ),
  (battle, args) => {
    const { what, LifeSpan, bLockstepNetworked } = args;
    const settings = { ...hostSettings(battle, args), LifeSpan, bLockstepNetworked };
    switch (what) {
      case 'sparks':
      case 'smoke':
        playEffect(battle, what, { ...settings, ...args.effect });
        break;
      case 'banner':
      case 'decal':
        createHost(battle, actorHostType, { ...settings, SoftActorClass: what });
        break;
      case 'clash':
      case 'horn': {
        const limits = { Concurrency: 1, RadiusThreshold: 6, ...args.sound };
        createHost(battle, soundHostType, { ...settings, ...limits, SoftSound: what });
        break;
      }
      default:
        if (settings.OwnerEntity === settings.AttachToEntity) break;
        createHost(battle, agentHostType, { ...settings, AgentToAttach: settings.OwnerEntity });
    }
  },
);
