// Some differences act where no built-in stands in the way: in arithmetic, in a `catch`, on a name.
// The bundle passes those values through hooks, which give them back unless a shim has set them.
import type { AnyNode } from 'acorn';
import type { BundleHooks } from '../differences/shim.js';
import { textIfAny } from '../plumbing/files.js';
import { keepsName } from './forms.js';
import { HOOK } from './prelude.js';
import { isForeign, type Script } from './script.js';

/** Code that can read the bits of a NaN has a match for both of these. */
const BIT_READERS = [
  /Float(16|32|64)Array|setFloat\d\d|write(Float|Double)[BL]E/g,
  /\.buffer\b|ArrayBuffer|DataView|write(Float|Double)[BL]E|createHash|\.digest\(/g,
];
/** A comment with which a file says that it deals with NaNs itself. */
const FOLDS_NANS = /^\s*\/\/ lockcheck: folds NaNs\b/m;
const MAKES_NAN = /^(Math\.(sqrt|pow|log\w*|a?(sin|cos|tan)h?)|__pow\d*)$/;
const ARITHMETIC = ['+', '-', '*', '/', '%'];
/** Text that can be read twice, with no effect. */
const PLAIN_TARGET = /^(?!.*(\+\+|--))[\w$#.[\] +*-]+$/;

export function callHooks(script: Script): void {
  const counts = (offset: number) => {
    const origin = script.originAt(offset);
    return origin && !isForeign(origin) && !FOLDS_NANS.test(textIfAny(origin.file));
  };
  // Watching arithmetic costs time, so a subject that cannot tell NaNs apart is spared it.
  const readsBits = BIT_READERS.every((words) =>
    [...script.text.matchAll(words)].some(({ index }) => counts(index)),
  );
  const pass = (node: AnyNode, hook: keyof BundleHooks) =>
    script.wrap(node, `${HOOK}${hook}(`, ')');

  function mayMakeNan(node: AnyNode): boolean {
    if (node.type === 'CallExpression') return MAKES_NAN.test(script.textOf(node.callee));
    if (node.type !== 'BinaryExpression' || !ARITHMETIC.includes(node.operator)) return false;
    // A sum of plain values is often of strings, and hardly ever of two infinities.
    if (node.operator === '+') return mayMakeNan(node.left) || mayMakeNan(node.right);
    return node.left.type !== 'Literal' || node.right.type !== 'Literal';
  }

  for (const { param, body } of script.all('CatchClause'))
    if (param?.type === 'Identifier')
      script.insert(body.start + 1, `${HOOK}caught(${param.name}); `);
  if (script.text.includes('EOL'))
    for (const node of script.all('Identifier', 'MemberExpression').filter(isLineEnd))
      pass(node, 'lineEnd');
  // A name that is a key stays as it is.
  for (const call of script.all('CallExpression').filter(keepsName))
    if (!call.parent.type.startsWith('Property')) pass(call, 'named');
  if (!readsBits) return;
  for (const node of script.all('BinaryExpression', 'CallExpression')) {
    // An operator makes something else of its operand, and an index is not kept.
    const isUsedUp = /^(Binary|Member)Expression$/.test(node.parent.type);
    if (!isUsedUp && mayMakeNan(node)) pass(node, 'computed');
  }
  for (const node of script.all('AssignmentExpression')) {
    const target = script.textOf(node.left);
    if (
      /^[*/%]=$/.test(node.operator) &&
      node.parent.type === 'ExpressionStatement' &&
      PLAIN_TARGET.test(target)
    )
      script.wrap(
        node,
        '',
        `, ${target} !== ${target} && (${target} = ${HOOK}computed(${target}))`,
      );
  }
}

/** A read of `EOL` or `os.EOL`. An imported name is a copy, which no getter could watch. */
function isLineEnd(node: AnyNode): boolean {
  const { parent } = node;
  const name = node.type === 'MemberExpression' && !node.computed ? node.property : node;
  if (name.type !== 'Identifier' || !/^EOL\d*$/.test(name.name)) return false;
  if (parent.type === 'VariableDeclarator') return parent.init === node;
  if (parent.type === 'AssignmentExpression') return parent.right === node;
  if (parent.type === 'CallExpression') return parent.callee !== node;
  return /^(BinaryExpression|TemplateLiteral|ArrayExpression|ReturnStatement)$/.test(parent.type);
}
