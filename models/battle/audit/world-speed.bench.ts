// The hash and the snapshot of a large battle, each beside its baselines. All in CPU time.
import { addComponent, addEntity, createWorld } from 'bitecs';
import { createSnapshotDeserializer, createSnapshotSerializer } from 'bitecs/serialization';
import type { Comparison } from '../../../scripts/bench/comparison.js';
import { medianMs } from '../../../scripts/bench/median-ms.js';
import type { Leaf } from '../../ecs/field-type.js';
import { hashWorld, restoreSnapshot, takeSnapshot, type World } from '../../ecs/index.js';
import { isSaved } from '../../ecs/layout.js';
import { hashText } from '../../ecs/xxhash.js';
import { crowd } from '../agents/crowd.js';
import { agents } from '../agents/kind.js';
import { MODES } from '../core/modes.js';
import { startBattle } from '../testing/start-battle.js';

const AGENT_COUNT = 10_000;
const COLUMN_TYPES = { i32: Int32Array, f32: Float32Array, f64: Float64Array };

/** Agents alone, in the first second of a fight. */
function crowdedWorld(): World {
  const { world, step } = startBattle({ features: [crowd(AGENT_COUNT)], checksWrites: false });
  step(12);
  for (const layout of world.registry.layouts.slice(1)) {
    if (layout === world.registry.layoutOf(agents)) continue;
    for (const other of world.entitiesOf(layout)) world.destroy(other);
  }
  return world;
}

function copyOf(byteCount: number, repeats: number) {
  const [from, to] = [new Uint8Array(byteCount).fill(1), new Uint8Array(byteCount)];
  return { repeats, run: () => to.set(from) };
}

/** The hashed fields as a game without an arena would hold them. */
function plainAgents(world: World): object[] {
  const { fragments } = world.registry.layoutOf(agents);
  const rows = fragments.filter(({ fields }) => fields.some(({ specified }) => specified));
  return world.all(agents).map((agent) => {
    const entries = rows.map(({ fragment, fields }) => {
      const hashed = fields.filter(({ specified }) => specified);
      const values = hashed.map(({ name, type, word }) => [name, type.read(agent, word)]);
      return [fragment.name, Object.fromEntries(values)];
    });
    return Object.fromEntries(entries);
  });
}

/** The specified hash of 10,000 agents; a copy of the bytes that it hashes; JSON and a hash. */
function measureHash(): { hashMs: number; copyMs: number; jsonMs: number } {
  const world = crowdedWorld();
  const plain = plainAgents(world);
  const bytesEach = world.registry.layoutOf(agents).plans.specified.words * 4;
  const times = medianMs(7, {
    hashMs: { repeats: 10, run: () => hashWorld(world, MODES.specified) },
    copyMs: copyOf(bytesEach * plain.length, 100),
    jsonMs: { repeats: 1, run: () => hashText(JSON.stringify(plain)) },
  });
  world.dispose();
  return times;
}

/** The agents' saved fields in bitECS: a component for each fragment, a column for each number. */
function bitecsRoundTrip(world: World): () => void {
  const all = world.all(agents);
  const column = ({ word, width }: Leaf, fieldWord: number) => {
    const at = width === 'f64' ? (fieldWord + word) / 2 : fieldWord + word;
    return new COLUMN_TYPES[width]([0, ...all.map((agent) => agent[width][at])]);
  };
  const components = world.registry
    .layoutOf(agents)
    .fragments.map(({ fields }) => fields.filter(isSaved))
    .filter((fields) => fields.length > 0)
    .map((fields) =>
      fields.flatMap(({ name, type, word }) =>
        type.leaves.map((leaf, index) => [`${name}${index}`, column(leaf, word)] as const),
      ),
    )
    .map((columns) => Object.fromEntries(columns));
  const source = createWorld();
  const ids = all.map(() => addEntity(source));
  for (const id of ids) for (const component of components) addComponent(source, id, component);
  const serialize = createSnapshotSerializer(source, components);
  // Into the entities that exist, which is its quickest way.
  const deserialize = createSnapshotDeserializer(source, components);
  const sameIds = new Map(ids.map((id) => [id, id]));
  return () => void deserialize(serialize(), sameIds);
}

/** Snapshot and restore of 10,000 agents; one copy of their records; the same through bitECS. */
function measureSnapshot(): { snapshotMs: number; copyMs: number; bitecsMs: number } {
  const world = crowdedWorld();
  const profile = MODES.specified;
  const times = medianMs(5, {
    snapshotMs: {
      repeats: 4,
      run: () => restoreSnapshot(world, takeSnapshot(world, profile), profile),
    },
    copyMs: copyOf(world.registry.layoutOf(agents).words * 4 * world.size, 20),
  });
  // Afterwards, or each garbage collection on our side would pay for the objects of bitECS too.
  const rival = medianMs(3, { bitecsMs: { repeats: 1, run: bitecsRoundTrip(world) } });
  world.dispose();
  return { ...times, ...rival };
}

export function measure(): Comparison[] {
  const { hashMs, jsonMs, copyMs: hashCopyMs } = measureHash();
  const { snapshotMs, bitecsMs, copyMs } = measureSnapshot();
  const hash = 'Specified hash of 10,000 agents';
  const snapshot = 'Snapshot and restore of 10,000 agents';
  const times = (measured: number, baseline: number) => ({ unit: 'ms', measured, baseline });
  const rates = (ms: number, baselineMs: number) => ({
    unit: 'a second',
    measured: 1000 / ms,
    baseline: 1000 / baselineMs,
  });
  return [
    { work: hash, against: 'a copy of the hashed bytes', ...times(hashMs, hashCopyMs), atMost: 12 },
    { work: hash, against: 'JSON and a hash', ...rates(hashMs, jsonMs), atLeast: 25 },
    { work: snapshot, against: 'a copy of the arena', ...times(snapshotMs, copyMs), atMost: 15 },
    { work: snapshot, against: "bitECS's serializer", ...rates(snapshotMs, bitecsMs), atLeast: 10 },
  ];
}
