// Tells the reader of state where each class was declared, and lets it read private fields.
import type { AnyNode, Class, Expression, Identifier, PrivateIdentifier } from 'acorn';
import { type FoundClass, keyOfOrigin } from './class-ids.js';
import type { Origin, ScriptEdits } from './script-edits.js';

/** The function that the inserted code calls. */
export const DECLARE = '__lockcheckDeclare';

type Locate = (offset: number) => Origin | undefined;

/** Text that is safe on one line of any script. */
export function quote(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const found = new WeakMap<ScriptEdits, FoundClass[]>();

/** The classes that have been declared in a script. */
export function classesIn(edits: ScriptEdits): FoundClass[] {
  if (!found.has(edits)) found.set(edits, []);
  return found.get(edits) as FoundClass[];
}

function callsIn(expression: Expression): Expression[] {
  return expression.type === 'SequenceExpression' ? expression.expressions : [expression];
}

/**
 * Compilers turn a private field into a WeakMap, which the constructor fills with `field.set(this, …)`
 * or `helper(this, field, …)`. Whether a candidate is a WeakMap shows when it is read.
 */
function weakFieldsOf({ body }: Class): Identifier[] {
  const statements = body.body.flatMap((member) =>
    member.type === 'MethodDefinition' && member.kind === 'constructor'
      ? member.value.body.body
      : [],
  );
  return statements
    .flatMap((statement) =>
      statement.type === 'ExpressionStatement' ? callsIn(statement.expression) : [],
    )
    .flatMap((call) => {
      if (call.type !== 'CallExpression' || call.arguments[0]?.type !== 'ThisExpression') return [];
      const { callee } = call;
      const isSet =
        callee.type === 'MemberExpression' && Reflect.get(callee.property, 'name') === 'set';
      const field = isSet ? callee.object : callee.type === 'Identifier' && call.arguments[1];
      return field && field.type === 'Identifier' ? [field] : [];
    });
}

export function declareClass(node: Class, edits: ScriptEdits, locate: Locate): void {
  const origin = locate(node.body.start);
  if (!origin) return;
  const methods = node.body.body.flatMap((member) =>
    member.type === 'MethodDefinition' && member.key.type === 'Identifier' && !member.computed
      ? member.key.name
      : [],
  );
  classesIn(edits).push({ origin, methods });
  const nameOf = (key: Identifier | PrivateIdentifier) => locate(key.start)?.name ?? key.name;
  const fields = node.body.body.flatMap((member) =>
    member.type === 'PropertyDefinition' &&
    !member.static &&
    member.key.type === 'PrivateIdentifier'
      ? [member.key]
      : [],
  );
  const weakFields = weakFieldsOf(node);
  const names = (keys: (Identifier | PrivateIdentifier)[]) =>
    quote(keys.map((key) => `#${nameOf(key).replace(/^#/, '')}`));
  const values = fields.map(({ name }) => `it.#${name}`);
  const read = fields.length ? `(it) => #${fields[0].name} in it ? [${values}] : void 0` : 'void 0';
  const maps = weakFields.map(({ name }) => `typeof ${name} === "object" && ${name}`);
  const rest = `${names(fields)}, ${read}, ${names(weakFields)}, () => [${maps}]`;
  const call = `${DECLARE}(this, true, ${quote(keyOfOrigin(origin))}, ${rest})`;
  edits.insert(node.body.start + 1, `static { ${call}; }`);
}

/** A function with a capital initial is a class of the older kind. */
export function declareConstructors(statement: AnyNode, edits: ScriptEdits, locate: Locate): void {
  const declare = (offset: number, name: Identifier) => {
    const origin = locate(name.start);
    if (!origin || !/^[A-Z]/.test(origin.name ?? name.name)) return;
    classesIn(edits).push({ origin, name: origin.name ?? name.name, methods: [] });
    edits.insert(offset, `;${DECLARE}(${name.name}, false, ${quote(keyOfOrigin(origin))});`);
  };
  if (statement.type === 'FunctionDeclaration' && statement.id)
    declare(statement.end, statement.id);
  if (statement.type !== 'VariableDeclaration') return;
  for (const { id, init } of statement.declarations) {
    // The bundler wraps a function in a call that keeps its name.
    const value = init?.type === 'CallExpression' ? init.arguments[0] : init;
    if (id.type === 'Identifier' && value?.type === 'FunctionExpression')
      declare(statement.end, id);
  }
}
