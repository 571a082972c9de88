// Makes a copy of a bundle that tells runtime/module-variables.ts of each variable which can outlast
// a match. Ordinary play never loads it, since a variable that may be set from outside is slower.
import { readFileSync } from 'node:fs';
import type { AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import type { Variable } from 'eslint-scope';
import { authorOf } from '../instrument/authors.js';
import { firstStatementIn, isAsm, statementsIn, wrapsModule } from '../instrument/forms.js';
import { notesOf } from '../instrument/notes.js';
import { Script } from '../instrument/script.js';
import { quote } from '../instrument/script-edits.js';
import { locateFrame, sourceLine } from '../load/source-maps.js';

/** A function that is rebuilt in a worker finds none. */
const REGISTRY = 'globalThis.__lockcheckVariables?';

/** What follows a name that only stands for another module's value. */
const REQUIRES = /^[^=;\n]*= *[\w$]*(require|toESM)[\w$]*\(/;

/** @param script The file that the text stands for: the bundle, or a script that it carries. */
function expose(text: string, script: string, bundlePath: string): string {
  const edits = new Script(text, script === bundlePath ? 'module' : 'script');
  const { program, scopes } = edits;
  const { authors } = notesOf(bundlePath);

  function entryFor({ name, identifiers }: Variable, fallback: number): string | [] {
    const { start } = identifiers[0] as AnyNode;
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

  function register(owner: AnyNode, offset: number, fallback: number): void {
    const entries = (scopes.acquire(owner as never, true)?.variables ?? [])
      .filter(({ defs: [first] }) => first && first.type !== 'ImportBinding')
      .flatMap((variable) => entryFor(variable, fallback));
    edits.insert(offset, `;if (${REGISTRY}.isImporting) ${REGISTRY}.addVariables([${entries}]);`);
  }

  /** The functions that have others in them, which can keep their variables alive. */
  const outer = new Set<unknown>();
  ancestor(program, {
    Function(node, _, ancestors) {
      for (const one of ancestors.slice(0, -1)) outer.add(one);
      const first = firstStatementIn(node.body);
      if (!first || isAsm(node as AnyNode)) return;
      const isWrapper = wrapsModule(node as AnyNode);
      if (isWrapper) edits.insert(first.start, `;${REGISTRY}.enter();`);
      const isModule = node.params.some((name) => /^exports\d*$/.test(edits.textOf(name)));
      if (isModule || outer.has(node))
        register(node as AnyNode, first.start, statementsIn(node.body).at(-1)?.start ?? 0);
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
  });
  if (script !== bundlePath) return edits.apply().text;
  for (const carried of edits.carried())
    edits.insert(carried.offset, `${quote(expose(carried.text, carried.file, bundlePath))} ?? `);
  register(scopes.scopes[0].block as AnyNode, 0, 0);
  return edits.apply().text;
}

/** The text of that copy. */
export function withVariablesExposed(bundlePath: string): string {
  return expose(readFileSync(bundlePath, 'utf8'), bundlePath, bundlePath);
}
