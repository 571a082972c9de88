// Each defect is harmless until its situation arises, and the sound battle copes with that.
import { expect, test } from 'vitest';
import { agents } from '../agents/kind.js';
import { FPools } from '../hosts/pool.js';
import { boxObstacles } from '../obstacles/kinds.js';
import { startBattle } from '../testing/start-battle.js';
import { DEFECTS } from './index.js';

/** Whether a restore gives the state that was saved. `runAhead` plays on after the snapshot. */
function survivesRestore({ simulation }, runAhead = () => {}) {
  const [state, snapshot] = [structuredClone(simulation.state()), simulation.snapshot()];
  runAhead();
  simulation.restore(snapshot);
  return JSON.stringify(simulation.state()) === JSON.stringify(state);
}

function movesHash({ simulation }, change) {
  const before = simulation.hash();
  change();
  return simulation.hash() !== before;
}

/** Defect → whether all is well, with and without the situation that it needs. */
const TRIALS = {
  'pool-order'(rig, needed) {
    rig.world.globals.get(FPools).Loot = needed ? [8, 7] : [7, 8];
    return survivesRestore(rig);
  },
  'restore-keeps-extras'(rig, needed) {
    rig.dummy();
    return survivesRestore(rig, () => (needed ? rig.dummy() : rig.step(5)));
  },
  'unsaved-tag'(rig, needed) {
    rig.dummy();
    rig.apply('hurt', { agent: 'agent#1', amount: needed ? 200 : 1 });
    return survivesRestore(rig);
  },
  'rounded-save'(rig, needed) {
    rig.dummy().FMoving.CurrentVelocity = { x: needed ? 1 / 3 : 0.5, y: 0, z: 0 };
    return survivesRestore(rig);
  },
  'obstacles-unhashed'(rig, needed) {
    const entity = rig.world.spawn(needed ? boxObstacles : agents);
    return movesHash(rig, () => rig.world.destroy(entity));
  },
  'raw-handle-saved'(rig, needed) {
    // A slot that was used before has another serial number than a restore would give it.
    if (needed) rig.world.destroy(rig.dummy());
    rig.dummy().FTracing.LockedTarget = rig.dummy().id;
    return survivesRestore(rig);
  },
  'stale-query-cache'(rig, needed) {
    const queryNow = () => ({ ...rig.world.all(agents)[0].FTrace.Query });
    rig.dummy();
    const saved = queryNow();
    survivesRestore(rig, () => {
      rig.apply('configure', { agent: 'agent#1', traceQuery: needed ? { All: 2 } : {} });
      queryNow();
    });
    return queryNow().All === saved.All;
  },
  'padding-in-hash'(rig, needed) {
    const velocity = needed ? { x: 1, y: 0 } : undefined;
    rig.apply('build', { id: 'obstacle#1', shape: 'box', x: 0, y: 0, velocity });
    rig.step();
    try {
      return survivesRestore(rig);
    } catch (error) {
      return error.reason !== 'hash';
    }
  },
  'detector-off': (rig, needed) => movesHash(rig, () => needed && rig.dummy()) === needed,
  'repair-skips-counter'(rig, needed) {
    const healthy = startBattle();
    healthy.dummy();
    // It has missed the spawn, or lost the agent since.
    if (!needed) rig.world.destroy(rig.dummy());
    rig.simulation.applyRepair(healthy.simulation.repairResponse(rig.simulation.repairRequest()));
    return rig.simulation.hash() === healthy.simulation.hash();
  },
};

test.each(Object.entries(TRIALS))('%s', (name, isWell) => {
  const features = [DEFECTS.find((defect) => defect.name === name)];
  expect({
    sound: isWell(startBattle(), true),
    dormant: isWell(startBattle({ features }), false),
    active: isWell(startBattle({ features }), true),
  }).toEqual({ sound: true, dormant: true, active: false });
});
