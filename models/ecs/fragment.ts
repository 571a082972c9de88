import { checkType } from './check-type.js';
import type { Fields, Values } from './composite-types.js';
import { bytesOf, type FieldType } from './field-type.js';
import { checkName, RegistryError } from './registry-error.js';

interface FragmentDeclaration<Members extends Fields> {
  /** Its snapshot group in the registry listing. Default: that of the first kind to hold it. */
  readonly group?: string;
  /** In snapshot order. */
  readonly fields: Members;
  /** The hashed fields in hash order, where that is not snapshot order. */
  readonly hashOrder?: readonly NoInfer<keyof Members & string>[];
  /** Why the whole fragment is neither saved nor compared. */
  readonly excused?: string;
  /** Excuses a fragment that never changes. The audit reports it if it does. */
  readonly template?: boolean;
  /** Recomputes the `derived` fields, once the saved ones are back. */
  restore?(fragment: Values<Members>): void;
}

/** A component: the one place that gives its fields, their types and what becomes of each. */
export interface Fragment<Name extends string = string, Members extends Fields = Fields>
  extends Omit<FragmentDeclaration<Members>, 'hashOrder'> {
  readonly name: Name;
  readonly hashOrder: readonly string[];
  readonly shared: boolean;
}

/** A fragment of one entity, as systems read and write it. */
export type View<Of extends Fragment> = Values<Of['fields']>;

const TEMPLATE_EXCUSE = 'comes from the template and never changes';

function isHashed({ role }: FieldType): boolean {
  return role === 'hashed' || role === 'derived';
}

function checkField<Members extends Fields>(
  where: string,
  type: FieldType,
  declared: FragmentDeclaration<Members>,
): void {
  checkType(where, type);
  if (type.role === 'excused' && !type.reason?.trim()) {
    throw new RegistryError(where, 'is excused without a reason', 'Say why peers may differ in it');
  }
  if (!isHashed(type)) return;
  if (!type.hashable) {
    throw new RegistryError(
      where,
      `is ${/^[aeiou]/.test(type.name) ? 'an' : 'a'} ${type.name}, which cannot be hashed`,
      'Remove hashed(), or hash a derived() number that stands for it',
    );
  }
  if (declared.excused !== undefined) {
    throw new RegistryError(
      where,
      'is hashed, but its fragment is excused from snapshots',
      'Remove hashed(), or the excuse',
    );
  }
  if (type.role === 'derived' && !declared.restore) {
    throw new RegistryError(
      where,
      'is derived, but nothing recomputes it after a restore',
      'Give the fragment a restore hook, or make the field hashed()',
    );
  }
}

/** A hash takes a whole byte, so it would see a bit that peers need not agree on. */
function checkBytes(fragment: string, fields: Fields): void {
  const isLocal = ({ type }: { type: FieldType }) =>
    ['excused', 'presentation'].includes(type.role);
  for (const byte of bytesOf(Object.entries(fields).map(([name, type]) => ({ name, type })))) {
    const [local, compared] = [byte.find(isLocal), byte.find((bit) => !isLocal(bit))];
    if (!local || !compared) continue;
    throw new RegistryError(
      `${fragment}.${local.name}`,
      `is ${local.type.role}, but would be hashed in the byte that it shares with ${compared.name}`,
      'Make it a bool',
    );
  }
}

function hashOrderOf<Members extends Fields>(
  name: string,
  declared: FragmentDeclaration<Members>,
): readonly string[] {
  const hashedNames = Object.keys(declared.fields).filter((key) => isHashed(declared.fields[key]));
  const order: readonly string[] = declared.hashOrder ?? hashedNames;
  for (const field of new Set([...hashedNames, ...order])) {
    if (!hashedNames.includes(field) || order.filter((other) => other === field).length !== 1) {
      throw new RegistryError(
        `${name}.${field}`,
        'does not agree with hashOrder',
        'List each hashed or derived field there once, and no other',
      );
    }
  }
  return order;
}

export function defineFragment<const Name extends string, Members extends Fields>(
  name: Name,
  declaration: FragmentDeclaration<Members>,
): Fragment<Name, Members> {
  checkName(name);
  const declared = declaration.template
    ? { excused: TEMPLATE_EXCUSE, ...declaration }
    : declaration;
  const fields = Object.entries(declared.fields);
  for (const [field, type] of fields) {
    checkName(field, `${name}.${field}`);
    checkField(`${name}.${field}`, type, declared);
  }
  if (declared.excused === undefined) {
    checkBytes(name, declared.fields);
    if (fields.every(([, type]) => type.role === 'excused')) {
      throw new RegistryError(name, 'saves no field', 'Add one, or excuse the whole fragment');
    }
  } else if (!declared.excused.trim()) {
    throw new RegistryError(name, 'is excused without a reason', 'Say why peers may differ in it');
  }
  return { ...declared, name, hashOrder: hashOrderOf(name, declared), shared: false };
}

/**
 * A fragment whose value many entities have in common. It reads as a frozen object, the same one
 * for equal values, and changes only by `entity.set`. A snapshot holds it once for each entity.
 */
export function defineSharedFragment<const Name extends string, Members extends Fields>(
  name: Name,
  declared: Pick<FragmentDeclaration<Members>, 'fields' | 'excused' | 'template'>,
): Fragment<Name, Members> {
  return { ...defineFragment(name, { ...declared, group: 'shared' }), shared: true };
}
