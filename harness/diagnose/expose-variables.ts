// Makes a copy of a bundle that tells runtime/module-variables.ts of each variable which can outlast
// a match. Ordinary play never loads it, since a variable that may be set from outside is slower.
import { readFileSync } from 'node:fs';
import { type AnyNode, type Identifier, type Program, parse } from 'acorn';
import { ancestor } from 'acorn-walk';
import { authorOf } from '../instrument/authors.js';
import { quote } from '../instrument/declare-classes.js';
import { notesOf } from '../instrument/instrument-bundle.js';
import { ScriptEdits } from '../instrument/script-edits.js';
import { locateFrame, sourceLine } from '../load/source-maps.js';

/** A function that is rebuilt in a worker finds none. */
const REGISTRY = 'globalThis.__lockcheckVariables?';
/** What the bundler wraps a module in, to run it when it is first asked for. */
const WRAPPER = /^__(esm|commonJS)\d*$/;

/** What follows a name that only stands for another module's value. */
const REQUIRES = /^[^=;\n]*= *[\w$]*(require|toESM)[\w$]*\(/;

/** The names that a statement or a parameter declares. */
function namesIn(node?: AnyNode | null): Identifier[] {
  switch (node?.type) {
    case 'Identifier':
      return [node];
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => namesIn(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return namesIn(node.id);
    case 'AssignmentPattern':
      return namesIn(node.left);
    case 'ArrayPattern':
      return node.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return node.properties.flatMap((part) =>
        part.type === 'Property' ? namesIn(part.value) : [],
      );
    default:
      return [];
  }
}

/** @param script The file that the text stands for: the bundle, or a script that it carries. */
function expose(text: string, script: string, bundlePath: string): string {
  const edits = new ScriptEdits(text);
  const sourceType = script === bundlePath ? 'module' : 'script';
  const program: Program = parse(text, { ecmaVersion: 'latest', sourceType });
  const { authors } = notesOf(bundlePath);

  function entryFor({ name, start }: Identifier, fallback: number): string | [] {
    const [place] = [start, fallback].flatMap((offset) => {
      const { line, column } = edits.positionOf(offset);
      return locateFrame({ file: script, line, column: column + 1 }, bundlePath) ?? [];
    });
    if (!place || (authorOf(place.file, authors) === 'none' && !place.file.endsWith('.json')))
      return [];
    // The bundler numbers the names that clash, and marks those that it makes up.
    const [written] = /^[\w$]+/.exec(sourceLine(place).slice(place.column - 1)) ?? [];
    const shown = written && name.includes(written) ? written : name.replace(/_default\d*$/, '');
    // A constant whose function was still waiting at the end of the import cannot be put back.
    const write = `try { ${name} = $$value; } catch {}`;
    const isImported = REQUIRES.test(text.slice(start));
    const facts = quote({ name: shown, file: place.file, line: place.line, isImported });
    return `{ ...${facts}, get: () => ${name}, set: ($$value) => { ${write} } }`;
  }

  function register(declaring: AnyNode[], offset: number, fallback: number): void {
    const entries = declaring.flatMap(namesIn).flatMap((name) => entryFor(name, fallback));
    edits.insert(offset, `;if (${REGISTRY}.isImporting) ${REGISTRY}.addVariables([${entries}]);`);
  }

  /** The functions that have others in them, which can keep their variables alive. */
  const outer = new Set<unknown>();
  ancestor(program, {
    Function(node, _, ancestors) {
      for (const one of ancestors.slice(0, -1)) outer.add(one);
      const statements = node.body.type === 'BlockStatement' ? node.body.body : [];
      const first = statements.find((statement) => !('directive' in statement));
      if (!first || text.startsWith('use asm', statements[0].start + 1)) return;
      const callee = Reflect.get(ancestors.at(-4) ?? {}, 'callee');
      const isWrapper = WRAPPER.test(callee?.name);
      if (isWrapper) edits.insert(first.start, `;${REGISTRY}.enter();`);
      const isModule = node.params.flatMap(namesIn).some(({ name }) => /^exports\d*$/.test(name));
      if (isModule || outer.has(node))
        register([...node.params, ...statements], first.start, statements.at(-1)?.start ?? 0);
      if (isWrapper) edits.insert(node.body.end - 1, `;${REGISTRY}.leave();`);
    },
    ClassBody({ body, start }) {
      const fields = body.flatMap((member) => {
        if (member.type !== 'PropertyDefinition' || member.key.type !== 'PrivateIdentifier')
          return [];
        const name = `#${member.key.name}`;
        return `{ name: '${name}', has: (it) => ${name} in it, get: (it) => it.${name}, set: (it, value) => { it.${name} = value; } }`;
      });
      if (fields.length > 0)
        edits.insert(start + 1, `static { ${REGISTRY}.addFields([${fields}]); }`);
    },
    CallExpression({ callee, arguments: [code, options] }) {
      if (script !== bundlePath || !edits.textOf(callee).endsWith('.runInThisContext')) return;
      const [carried, file] = [
        Reflect.get(code, 'left') ?? code,
        Reflect.get(options ?? {}, 'properties')?.[0]?.value,
      ].map((node) => node?.value ?? node?.quasis?.[0].value.cooked);
      if (carried && file)
        edits.insert(code.start, `${quote(expose(carried, file, bundlePath))} ?? `);
    },
  });
  if (script === bundlePath) register(program.body, 0, 0);
  return edits.apply().text;
}

/** The text of that copy. */
export function withVariablesExposed(bundlePath: string): string {
  return expose(readFileSync(bundlePath, 'utf8'), bundlePath, bundlePath);
}
