// Covers: taking a snapshot changes nothing, and a simulation that restores one equals a twin that
// never took or restored any, at once and on every tick to the end of the scenario.
// Does not cover: the snapshot's bytes, which may differ between equal states.
import * as fc from 'fast-check';
import type {
  Match,
  Observation,
  PeerIndex,
  Peers,
  Player,
  Property,
} from '../harness/contract/property.js';
import type { Scenario } from '../harness/contract/scenario.js';
import { hasRoles } from '../harness/contract/simulation.js';
import { isRead } from '../harness/runtime/protocol.js';

interface Restore {
  /** When the snapshot is taken. */
  tick: number;
  /** Who restores it. Where peers have roles, it is also who takes it. */
  peer: PeerIndex;
  into: 'new' | 'ahead' | 'elsewhere' | 'late-join';
}

interface Plan {
  /** Who takes the snapshots. */
  from: PeerIndex;
  restores: Restore[];
  /** From `fromTick` on, one peer rolls back this many ticks on every tick, as GGPO's sync test does. */
  rollback?: { peer: PeerIndex; ticks: number; fromTick: number };
}

const RESTORES_MAX = 3;
const ROLLBACK_TICKS_MAX = 8;
const peerIndex = fc.constantFrom<PeerIndex>(0, 1);
// A late join starts a process, so it is the rare one.
const WEIGHTS = { new: 8, ahead: 7, elsewhere: 4, 'late-join': 1 };
// Unlike a weighted `oneof`, a list with repeats can shrink a stored choice to its first.
const destination = fc.constantFrom(
  ...Object.entries(WEIGHTS).flatMap(([into, weight]) =>
    Array<Restore['into']>(weight).fill(into as Restore['into']),
  ),
);

export function snapshotTicks({ ticks, commands, notableTicks }: Scenario): fc.Arbitrary<number> {
  // Most state is in flight just after a command, and most of what is new lasts only a few ticks.
  const aims = notableTicks?.length
    ? notableTicks.flatMap((tick) => [tick, tick, tick + 1])
    : commands.flatMap(({ tick }) => [tick, tick + 1, tick + 3]);
  const aimed = fc
    .nat(Math.max(0, aims.length - 1))
    .map((index) => Math.min(aims[index] ?? 0, ticks));
  return fc.oneof(fc.nat(ticks), { arbitrary: aimed, weight: notableTicks ? 4 : 1 });
}

function planFor(scenario: Scenario): fc.Arbitrary<Plan> {
  const { ticks, notableTicks } = scenario;
  const tick = snapshotTicks(scenario);
  const restore = fc.record({ tick, peer: peerIndex, into: destination });
  const members = {
    from: peerIndex,
    restores: fc.array(restore, { minLength: 1, maxLength: RESTORES_MAX }),
  };
  // A search's find is rolled back from just before what was new in it, and any other match whole.
  const leadUp = Math.max(0, Math.min(notableTicks?.[0] ?? 0, ticks) - 2 * ROLLBACK_TICKS_MAX);
  const rollback = fc.record({
    peer: peerIndex,
    ticks: fc.integer({ min: 1, max: ROLLBACK_TICKS_MAX }),
    fromTick: fc.oneof(fc.nat(ticks), { arbitrary: fc.constant(leadUp), weight: 8 }),
  });
  return fc.oneof(
    { arbitrary: fc.record(members), weight: notableTicks ? 3 : 11 },
    {
      arbitrary: fc.record({ ...members, restores: fc.array(restore, { maxLength: 1 }), rollback }),
      weight: 1,
    },
  );
}

/** Makes the player's simulation what the snapshot is to be restored into. */
async function prepare(player: Player, { into }: Restore, scenario: Scenario): Promise<void> {
  if (into === 'ahead') return player.advanceTo(scenario.ticks);
  await player.restart(into === 'late-join' ? 'new' : 'same');
  if (into !== 'elsewhere') return;
  // The same commands at three times the pace give another match whose labels still make sense.
  const hurry = (tick: number) => Math.ceil(tick / 3);
  const hurried = scenario.commands.map((command) => ({ ...command, tick: hurry(command.tick) }));
  // It stops on a command, while whatever lives for only a tick or two is still there.
  await player.advanceTo(hurried.at(-1)?.tick ?? hurry(scenario.ticks), hurried);
}

const isAlarmed = ({ observations }: Player) =>
  observations.some(({ detected }) => detected !== undefined);

async function checkAcrossPeers(peers: Peers, match: Match, scenario: Scenario, plan: Plan) {
  const { ticks } = scenario;
  const [source, other] = [match.players[plan.from], match.players[1 - plan.from]];
  await other.advanceTo(ticks);
  const twin = [...other.observations];
  const differsNow = ({ latest }: Player) => peers.compare(twin[latest.tick], latest);

  if (differsNow(source)) return match.firstViolation();

  const snapshots = new Map<number, unknown>();
  for (const tick of new Set(plan.restores.map(({ tick }) => tick).sort((a, b) => a - b))) {
    if (await source.follow(twin, tick)) return match.firstViolation();
    // Of a dear state, only the source is sure to have been read here.
    if (!isRead(twin[tick])) twin[tick] = source.latest;
    snapshots.set(tick, await source.snapshot());
    await source.observe();
    const change = differsNow(source);
    if (change) return change;
  }
  if ((await source.follow(twin, ticks)) || match.players.some(isAlarmed))
    return match.firstViolation();

  for (const restore of plan.restores) {
    const player = match.players[restore.peer];
    await prepare(player, restore, scenario);
    await player.restore(snapshots.get(restore.tick), restore.tick);
    const departure = differsNow(player) ?? (await player.follow(twin, ticks));
    if (departure) return departure;
  }
  if (plan.rollback === undefined) return undefined;
  const player = match.players[plan.rollback.peer];
  await player.restart('same');
  await player.advanceTo(plan.rollback.fromTick);
  return player.follow(twin, ticks, plan.rollback.ticks);
}

/** A peer with a role restores its own snapshot in mid-match, while messages stay in transit. */
async function checkWithinRoles(peers: Peers, plain: Match, scenario: Scenario, plan: Plan) {
  const divergence = await plain.check();
  if (divergence) return divergence;

  const match = await peers.start(scenario);
  const detours = new Set<Observation>();
  for (const restore of plan.restores.toSorted((a, b) => a.tick - b.tick)) {
    const player = match.players[restore.peer];
    await match.advanceTo(restore.tick);
    if (player.isAway) continue;
    const snapshot = await player.snapshot();
    await player.observe();
    const before = player.observations.length;
    await prepare(player, restore, scenario);
    for (const observation of player.observations.slice(before)) detours.add(observation);
    await player.restore(snapshot, restore.tick);
  }
  await match.finish();
  const departures = match.players.flatMap((player, index) => {
    const onCourse = player.observations.filter((observation) => !detours.has(observation));
    return peers.firstDeparture(plain.players[index].observations, onCourse) ?? [];
  });
  return departures.sort((a, b) => a.tick - b.tick).at(0);
}

export const snapshotRoundTrip: Property<Plan> = {
  name: 'snapshot-round-trip',
  plan: planFor,
  needs: () => ['snapshot', 'restore'],
  // Most snapshots leave out the queues and connections that a restored peer would need to go on.
  obstacleIn: ({ snapshots }) => (snapshots ? undefined : 'needs session.snapshots'),
  async check(peers, scenario, plan) {
    const match = await peers.start(scenario);
    const check = hasRoles(peers) ? checkWithinRoles : checkAcrossPeers;
    return check(peers, match, scenario, plan);
  },
};
