import type { EntityRecord } from './entity-record.js';
import { hasFragment } from './layout.js';
import type { RegisteredKind } from './registry.js';
import { runRestoreHooks } from './saved-record.js';
import type { UnregisteredWrite } from './unregistered-writes.js';
import type { World } from './world.js';

export interface FieldAuditSettings {
  /** Default: false. */
  readonly bDisableFieldRegistrationAudit?: boolean;
  /** The fewest ticks between two runs. Default: 1. */
  readonly FieldAuditIntervalTicks?: number;
}

/** The fragment or `Fragment.Field` at fault, and a message with the line to add. */
type Finding = [where: string, message: string];

function typeFor(value: unknown): string {
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'number') return Number.isInteger(value) ? 'int' : 'float';
  if (typeof value === 'string') return `text(['', ${JSON.stringify(value)}])`;
  if (Array.isArray(value)) return `list(${typeFor(value[0] ?? 0)}, ${Math.max(value.length, 8)})`;
  if (typeof value !== 'object' || value === null) return 'handle';
  if ('x' in value && 'y' in value) return 'w' in value ? 'quaternion' : 'vector';
  return 'struct({ ... })';
}

function describeWrite({ fragment, name, value, entity }: UnregisteredWrite, world: World) {
  const { kind } = world.registry.layouts[entity.kindIndex];
  if (fragment !== undefined) {
    const type = typeFor(value);
    const where = `${fragment}.${name}`;
    const message = `${where} is written, but not registered. Add \`${name}: ${type},\` to the fields of ${fragment}, or \`${name}: excused(${type}, 'why peers may differ in it'),\`.`;
    return [where, message] satisfies Finding;
  }
  const fix =
    typeof value === 'boolean'
      ? `Declare it with defineTag, and add \`attachments: [{ kind: ${kind.name}, marker: ${name} }],\``
      : `Declare it with defineFragment, and add \`attachments: [{ kind: ${kind.name}, fragment: ${name} }],\``;
  return [name, `${name} is set on ${kind.name}, but not registered. ${fix}.`] satisfies Finding;
}

/** Fields that are said to come from the template, but which a restore would not bring back. */
function findTemplateChanges(entity: EntityRecord, layout: RegisteredKind, saved: Int32Array) {
  const findings: Finding[] = [];
  layout.codec.save(entity.i32, saved, 0);
  const rebuilt = layout.arena.acquire(layout.codec.load(saved, 0));
  rebuilt.id = entity.id;
  rebuilt.fp = entity.fp;
  rebuilt.checksWrites = entity.checksWrites;
  runRestoreHooks(rebuilt, layout);
  for (const placed of layout.templateFragments.filter((one) => hasFragment(entity, one))) {
    const fragment = placed.fragment.name;
    for (const { name, type, word, mask } of placed.fields) {
      if (type.role === 'excused') continue;
      let at = word;
      while (at < word + type.words && ((entity.i32[at] ^ rebuilt.i32[at]) & mask) === 0) at++;
      if (at === word + type.words) continue;
      findings.push([
        `${fragment}.${name}`,
        `${fragment}.${name} has changed on ${layout.kind.name}, where it is excused as template data, so a restore would undo the change. Remove the excuse of ${fragment}, or set the field in the kind's restore hook.`,
      ]);
    }
  }
  layout.arena.release(rebuilt);
  return findings;
}

/** Finds state that the registry does not know of. It changes nothing in the world. */
export class FieldAudit {
  private readonly reported = new Set<string>();
  private latestTick = -Infinity;

  constructor(private readonly settings: FieldAuditSettings = {}) {}

  /** A message for each fragment or field that no earlier run has reported. */
  run(world: World): string[] {
    const { bDisableFieldRegistrationAudit, FieldAuditIntervalTicks = 1 } = this.settings;
    if (bDisableFieldRegistrationAudit) return [];
    if (Math.abs(world.tick - this.latestTick) < FieldAuditIntervalTicks) return [];
    this.latestTick = world.tick;

    const findings: Finding[] = world.unregisteredWrites.map((one) => describeWrite(one, world));
    for (const layout of world.registry.layouts) {
      const entities = world.entitiesOf(layout);
      if (entities.length === 0 || layout.templateFragments.length === 0) continue;
      const saved = new Int32Array(layout.savedWords.length);
      for (const entity of entities) findings.push(...findTemplateChanges(entity, layout, saved));
    }
    return findings
      .filter(([where]) => !this.reported.has(where) && this.reported.add(where))
      .map(([, message]) => message);
  }
}
