// Tells the reader of state where each class was declared, and lets it read private fields.
import type { AnyNode, ClassBody, Identifier, PrivateIdentifier } from 'acorn';
import { type FoundClass, keyOfOrigin } from './class-ids.js';
import { calledName, keyOf, statementsIn } from './forms.js';
import { DECLARE } from './prelude.js';
import type { Script } from './script.js';
import { quote } from './script-edits.js';

const SETS_FIELDS = /^(assign|definePropert|__publicField)/;

/**
 * Compilers turn a private field into a WeakMap, which the constructor fills with `field.set(this, …)`
 * or `helper(this, field, …)`. Whether a candidate is a WeakMap shows when it is read.
 */
function weakFieldsOf({ body }: ClassBody): Identifier[] {
  return body
    .filter((member) => member.type === 'MethodDefinition')
    .flatMap(({ kind, value }) => (kind === 'constructor' ? value.body.body : []))
    .flatMap((statement) => (statement.type === 'ExpressionStatement' ? statement.expression : []))
    .flatMap((step) => (step.type === 'SequenceExpression' ? step.expressions : step))
    .flatMap((call) => {
      if (call.type !== 'CallExpression' || call.arguments[0]?.type !== 'ThisExpression') return [];
      const { callee } = call;
      const isSet = callee.type === 'MemberExpression' && calledName(call) === 'set';
      const field = isSet ? callee.object : callee.type === 'Identifier' && call.arguments[1];
      return field && field.type === 'Identifier' ? [field] : [];
    });
}

function declareClass(node: ClassBody, script: Script): FoundClass[] {
  const origin = script.originAt(node.start);
  if (!origin) return [];
  const methods = node.body.flatMap((member) =>
    member.type === 'MethodDefinition' && member.key.type === 'Identifier' && !member.computed
      ? member.key.name
      : [],
  );
  const nameOf = (key: Identifier | PrivateIdentifier) =>
    script.originAt(key.start)?.name ?? key.name;
  const fields = node.body
    .filter((member) => member.type === 'PropertyDefinition')
    .flatMap((field) => (!field.static && field.key.type === 'PrivateIdentifier' ? field.key : []));
  const weakFields = weakFieldsOf(node);
  const names = (keys: (Identifier | PrivateIdentifier)[]) =>
    quote(keys.map((key) => `#${nameOf(key).replace(/^#/, '')}`));
  const values = fields.map(({ name }) => `it.#${name}`);
  const read = fields.length ? `(it) => #${fields[0].name} in it ? [${values}] : void 0` : 'void 0';
  const maps = weakFields.map(({ name }) => `typeof ${name} === "object" && ${name}`);
  const rest = `${names(fields)}, ${read}, ${names(weakFields)}, () => [${maps}]`;
  const call = `${DECLARE}(this, true, ${quote(keyOfOrigin(origin))}, ${rest})`;
  script.insert(node.start + 1, `static { ${call}; }`);
  return [{ origin, methods }];
}

/** A function with a capital initial, unless it is an arrow, is a class of the older kind. */
function declareConstructor(node: AnyNode & { id: AnyNode | null }, script: Script): FoundClass[] {
  const { id } = node;
  const [statement, value] =
    node.type === 'VariableDeclarator' ? [node.parent, node.init] : [node, node];
  // The bundler wraps a function in a call that keeps its name.
  const made = value?.type === 'CallExpression' ? value.arguments[0] : value;
  if (id?.type !== 'Identifier' || !made?.type.startsWith('Function')) return [];
  const origin = script.originAt(id.start);
  const name = origin?.name ?? id.name;
  if (origin?.author !== 'own' || !/^[A-Z]/.test(name)) return [];
  if (!statementsIn(statement.parent).includes(statement)) return [];
  script.wrap(statement, '', `;${DECLARE}(${id.name}, false, ${quote(keyOfOrigin(origin))});`);
  return [{ origin, name, methods: [] }];
}

export function declareClasses(script: Script): FoundClass[] {
  // The state may hold objects of a foreign class too.
  const bodies = script.nodes.filter((node) => node.type === 'ClassBody');
  const functions = script.all('FunctionDeclaration', 'VariableDeclarator');
  return [
    ...bodies.flatMap((body) => declareClass(body, script)),
    ...functions.flatMap((node) => declareConstructor(node, script)),
  ];
}

/** The names under which the code may put a field on an object that exists already. */
export function fieldNamesIn(script: Script): string[] {
  const keys: (AnyNode | undefined)[] = script.all('PropertyDefinition').map(({ key }) => key);
  for (const { left } of script.all('AssignmentExpression'))
    if (left.type === 'MemberExpression') keys.push(left.property);
  for (const call of script.all('CallExpression')) {
    for (const argument of SETS_FIELDS.test(calledName(call)) ? call.arguments.slice(1) : []) {
      if (argument.type !== 'ObjectExpression') keys.push(argument);
      else for (const field of argument.properties) keys.push(Reflect.get(field, 'key'));
    }
  }
  return keys.flatMap((key) => keyOf(key) ?? []);
}
