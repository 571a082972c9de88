import { defineSubject, type Subject } from '../../harness/contract/index.js';
import { CHECKPOINT_TICKS } from './authority/host.js';
import { DEFECTS, protocolWith } from './defects/defects.js';
import { faultRecovery } from './properties/fault-recovery.js';
import { lateJoin } from './properties/late-join.js';
import { sameHead } from './properties/same-head.js';
import { scheduleIndependence } from './properties/schedule-independence.js';
import type { Operations } from './sculpt/operation.js';
import { commands, EDIT_TYPES, operationCommands } from './session/commands.js';
import { faults } from './session/faults.js';
import { PROBES } from './session/probes.js';
import { setup } from './session/setup.js';
import { TerrainSimulation } from './session/terrain-simulation.js';

export interface TerrainOptions extends Pick<Subject, 'ticks' | 'runs'> {
  /** Names the corpus folder and the report. Default: `terrain`. */
  name?: string;
  /** Further edits of the ground. Each becomes a command of the same name. */
  operations?: Operations;
}

/** The terrain as a subject, with any operations of your own. */
export function defineTerrain(options: TerrainOptions = {}) {
  const { name = 'terrain', operations = {}, ticks = 60, runs = 60 } = options;
  return defineSubject({
    name,
    session: {
      peers: [2, 4],
      server: true,
      snapshots: true,
      serverCommands: [...EDIT_TYPES, ...Object.keys(operations)],
      network: ['delay', 'pause', 'disconnect', 'late-join', 'restart', 'leave'],
    },
    setup,
    commands: { ...commands, ...operationCommands(operations) },
    faults,
    create: (peer) => new TerrainSimulation(peer, protocolWith(peer.defect), operations),
    ticks,
    checkpointTicks: CHECKPOINT_TICKS,
    runs,
    // Every peer works out each brush's falloff for itself, in floats.
    differences: { except: ['fma', 'extended-precision', 'rounding'] },
    unhashed: {
      strokes: 'A replica that has lost an open stroke drops its next step or its end',
      masks: 'A replica that has lost a mask stops at the next record that names it',
    },
    probes: PROBES,
    defects: Object.fromEntries(
      Object.entries(DEFECTS).map(([name, { description }]) => [name, description]),
    ),
    properties: [scheduleIndependence, lateJoin, sameHead, faultRecovery],
  });
}
