// Tells the reader of state where each class was declared, and lets it read private fields.
import type { Class, Expression, Identifier, PrivateIdentifier, Program, Statement } from 'acorn';
import { ancestor } from 'acorn-walk';
import { type FoundClass, keyOfOrigin } from './class-ids.js';
import { isAsm } from './forms.js';
import type { Locate, ScriptEdits } from './script-edits.js';

/** The function that the inserted code calls. */
export const DECLARE = '__lockcheckDeclare';

const HOLDS_STATEMENTS = /^(Program|BlockStatement|SwitchCase)$/;

/** Text that is safe on one line of any script. */
export function quote(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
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

function declareClass(node: Class, edits: ScriptEdits, locate: Locate): FoundClass[] {
  const origin = locate(node.body.start);
  if (!origin) return [];
  const methods = node.body.body.flatMap((member) =>
    member.type === 'MethodDefinition' && member.key.type === 'Identifier' && !member.computed
      ? member.key.name
      : [],
  );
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
  return [{ origin, methods }];
}

/** The names that a statement gives to functions that are not arrows. */
function functionsNamedBy(statement: Statement): Identifier[] {
  if (statement.type === 'FunctionDeclaration') return [statement.id];
  if (statement.type !== 'VariableDeclaration') return [];
  return statement.declarations.flatMap(({ id, init }) => {
    // The bundler wraps a function in a call that keeps its name.
    const value = init?.type === 'CallExpression' ? init.arguments[0] : init;
    return id.type === 'Identifier' && value?.type === 'FunctionExpression' ? id : [];
  });
}

/** Call it after the counters are in, whose brackets may close where a statement ends. */
export function declareClasses(
  program: Program,
  edits: ScriptEdits,
  locate: Locate,
  isOwn: (file: string) => boolean,
): FoundClass[] {
  const found: FoundClass[] = [];
  ancestor(program, {
    Class: (node) => found.push(...declareClass(node, edits, locate)),
    Statement(statement, _, ancestors) {
      const parent = ancestors.at(-2) ?? program;
      if (!HOLDS_STATEMENTS.test(parent.type) || isAsm(parent)) return;
      for (const id of functionsNamedBy(statement)) {
        const origin = locate(id.start);
        const name = origin?.name ?? id.name;
        // A function with a capital initial is a class of the older kind.
        if (!origin || !isOwn(origin.file) || !/^[A-Z]/.test(name)) continue;
        found.push({ origin, name, methods: [] });
        edits.insert(
          statement.end,
          `;${DECLARE}(${id.name}, false, ${quote(keyOfOrigin(origin))});`,
        );
      }
    },
  });
  return found;
}
