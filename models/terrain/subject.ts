import { defineSubject } from '../../harness/contract/index.js';
import { CHECKPOINT_TICKS } from './authority/host.js';
import { DEFECTS, protocolWith } from './defects/defects.js';
import { faultRecovery } from './properties/fault-recovery.js';
import { lateJoin } from './properties/late-join.js';
import { sameHead } from './properties/same-head.js';
import { scheduleIndependence } from './properties/schedule-independence.js';
import { commands } from './session/commands.js';
import { faults } from './session/faults.js';
import { PROBES } from './session/probes.js';
import { setup } from './session/setup.js';
import { TerrainSimulation } from './session/terrain-simulation.js';

export default defineSubject({
  name: 'terrain',
  setup,
  commands,
  faults,
  create: (peer) => new TerrainSimulation(peer, protocolWith(peer.defect)),
  ticks: 60,
  checkpointTicks: CHECKPOINT_TICKS,
  runs: 60,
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
