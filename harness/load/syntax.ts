import { type AnyNode, type ImportExpression, parse } from 'acorn';
import { full } from 'acorn-walk';
import { keyOf } from '../instrument/forms.js';

/** Stands for a computed part of a name. */
export const HOLE = '\0';

/** What a file does that the bundler cannot be left to do. */
export interface Syntax {
  imports: ImportExpression[];
  /** The texts that it gives to `require`. */
  requires: Set<string>;
  /** Every other text in it, but the names that it plainly imports. */
  texts: Set<string>;
  hasPower: boolean;
}

/** The text that an expression makes, with holes for what is not known before it runs. */
export function textOf(node: AnyNode): string {
  if (node.type === 'Literal' && typeof node.value === 'string') return node.value;
  if (node.type === 'TemplateLiteral')
    return node.quasis.map(({ value }) => value.cooked).join(HOLE);
  const isJoined = node.type === 'BinaryExpression' && node.operator === '+';
  return isJoined ? textOf(node.left) + textOf(node.right) : HOLE;
}

/** Undefined for code that is not of that kind. */
export function syntaxOf(code: string, sourceType: 'module' | 'commonjs'): Syntax | undefined {
  const syntax: Syntax = { imports: [], requires: new Set(), texts: new Set(), hasPower: false };
  const notTexts = [HOLE];
  try {
    full(
      parse(code, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: true }),
      (node) => {
        if (node.type === 'ImportExpression') syntax.imports.push(node);
        else if (node.type === 'ImportDeclaration') notTexts.push(textOf(node.source));
        else if (node.type !== 'CallExpression') syntax.texts.add(textOf(node));
        else if (keyOf(node.callee) === 'require' && node.arguments[0])
          syntax.requires.add(textOf(node.arguments[0]));
        if ('operator' in node && node.operator.startsWith('**')) syntax.hasPower = true;
      },
    );
  } catch {
    return undefined;
  }
  for (const text of notTexts) syntax.texts.delete(text);
  return syntax;
}
