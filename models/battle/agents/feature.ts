import type { Feature } from '../core/feature.js';
import { adoptChanges } from './adopt-changes.js';
import { animate } from './animate.js';
import { behave } from './behaviors/choose.js';
import { detectLoot } from './behaviors/gather.js';
import { hearCalls } from './behaviors/reinforce.js';
import { concludeReturn } from './behaviors/return-home.js';
import { hurt, impulse } from './commands/blows.js';
import { attack, emote, moveTo, steer } from './commands/orders.js';
import { configure, spawn } from './commands/spawn.js';
import { drawAgents } from './display/draw-agents.js';
import { hover, preview, select } from './display/selection.js';
import { eachAgent } from './each-agent.js';
import { recover } from './flinch.js';
import { agents } from './kind.js';
import { age, appear, die } from './lifecycle.js';
import { avoid, showToNeighbours } from './movement/avoid.js';
import { navigate } from './movement/navigate.js';
import { FPathPlanner, planPaths } from './movement/paths.js';
import { turn } from './movement/turn.js';
import { walk } from './movement/walk.js';
import { strike } from './strike.js';
import { FTasks } from './tasks.js';
import { trace } from './trace.js';
import { BEHAVIORS } from './vocabulary.js';

export const agentsFeature: Feature = {
  kinds: [agents],
  worldFragments: [FTasks, FPathPlanner],
  commands: { spawn, configure, moveTo, attack, steer, emote, impulse, hurt },
  localCommands: { hover, select, preview },
  systems: {
    prepare: eachAgent({ adoptChanges, concludeReturn }),
    decide: eachAgent({ trace, hearCalls, detectLoot, behave }),
    move: { planPaths, ...eachAgent({ navigate, avoid, walk, turn, showToNeighbours }) },
    strike: eachAgent({ strike }),
    resolve: eachAgent({ appear, recover, animate, age, die }),
  },
  frame: drawAgents,
  probes: [
    ...BEHAVIORS.map((behavior) => `behavior-${behavior}`),
    'target-traced',
    'order-completed',
    'team-changed',
    'path-planned',
    'path-patched',
    'path-detoured',
    'flow-field-followed',
    'agents-collided',
    'agent-side-stepped',
    'agent-touched-obstacle',
    'agent-launched',
    'agent-hit',
    'critical-hit',
    'kill-credited',
    'agent-removed',
    // The harness counts these, when subnormal bits differ while state and hash agree.
    'hidden-float-bits-differed',
    'hidden-double-bits-differed',
  ],
};
