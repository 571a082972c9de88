import { type ImportExpression, type Program, parse } from 'acorn';
import { full } from 'acorn-walk';
import { HOLE, textOf } from './computed-imports.js';

/** It is as long as `import`, so that it moves no column. */
export const LOAD = '$$load';

/** What a file does that the bundler cannot be left to do. */
export interface Syntax {
  imports: ImportExpression[];
  /** The texts that it gives to `require`. */
  requires: string[];
  texts: string[];
  hasPower: boolean;
}

export const META = '__lockcheckMeta';

export function parseAs(sourceType: 'module' | 'commonjs', code: string): Program | undefined {
  try {
    return parse(code, { ecmaVersion: 'latest', sourceType });
  } catch {
    return undefined;
  }
}

export function syntaxOf(program: Program, code: string): Syntax {
  const syntax: Syntax = { imports: [], requires: [], texts: [], hasPower: false };
  const texts = new Set<string>();
  const plainNames = new Set<string>();
  full(program, (node) => {
    if (node.type === 'ImportExpression') syntax.imports.push(node);
    else if (node.type === 'CallExpression' && node.arguments.length > 0) {
      const callee = code.slice(node.callee.start, node.callee.end);
      if (callee === 'require') syntax.requires.push(textOf(node.arguments[0]));
    } else if (node.type === 'ImportDeclaration') plainNames.add(textOf(node.source));
    else texts.add(textOf(node));
    if ('operator' in node && node.operator.startsWith('**')) syntax.hasPower = true;
  });
  syntax.texts = [...texts].filter((text) => text !== HOLE && !plainNames.has(text));
  return syntax;
}

/** Puts each text in place of a stretch of the code, padded so that all else stays where it is. */
export function overwrite(code: string, edits: [start: number, end: number, text: string][]) {
  let result = code;
  for (const [start, end, text] of edits) {
    const padding = code.slice(start + text.length, end).replace(/[^\n]/g, ' ');
    result = result.slice(0, start) + text + padding + result.slice(end);
  }
  return result;
}
