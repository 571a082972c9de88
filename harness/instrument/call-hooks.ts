// Some differences act where no built-in stands in the way: in arithmetic, in a `catch`, on a name.
// The bundle passes those values through hooks, which give them back unless a shim has set them.
import { existsSync, readFileSync } from 'node:fs';
import type { AnyNode, Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { BUNDLE_HOOKS, type BundleHooks } from '../differences/shim.js';
import { isAsm } from './forms.js';
import type { ScriptEdits } from './script-edits.js';

/** What the name of each hook in a bundle starts with. */
export const HOOK = '__lockcheckHook_';
const NAMES: (keyof BundleHooks)[] = ['computed', 'named', 'caught', 'lineEnd'];

/** Goes before a bundle's code. */
export function hooksPrelude(): string {
  const hooks = NAMES.map((name) => `${name}: ${HOOK}${name} = (value) => value`).join(', ');
  return `const { ${hooks} } = globalThis[globalThis.Symbol.for('${BUNDLE_HOOKS}')] ?? {};`;
}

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

/** What is known of where the code at an offset came from. */
interface Origins {
  /** It is lockcheck's or the generator's, and no part of the game. */
  isForeign(offset: number): boolean;
  fileAt(offset: number): string | undefined;
}

export function callHooks(program: Program, edits: ScriptEdits, origins: Origins): void {
  const counts = (offset: number) => {
    const file = origins.fileAt(offset);
    if (file === undefined || origins.isForeign(offset)) return false;
    return !existsSync(file) || !FOLDS_NANS.test(readFileSync(file, 'utf8'));
  };
  // Watching arithmetic costs time, so a subject that cannot tell NaNs apart is spared it.
  const readsBits = BIT_READERS.every((words) =>
    [...edits.text.matchAll(words)].some(({ index }) => counts(index)),
  );
  const pass = ({ start, end }: AnyNode, hook: keyof BundleHooks) => {
    edits.insert(start, `${HOOK}${hook}(`);
    edits.insert(end, ')');
  };

  function mayMakeNan(node: AnyNode): boolean {
    if (node.type === 'CallExpression') return MAKES_NAN.test(edits.textOf(node.callee));
    if (node.type !== 'BinaryExpression' || !ARITHMETIC.includes(node.operator)) return false;
    // A sum of plain values is often of strings, and hardly ever of two infinities.
    if (node.operator === '+') return mayMakeNan(node.left) || mayMakeNan(node.right);
    return node.left.type !== 'Literal' || node.right.type !== 'Literal';
  }

  function hookArithmetic(node: AnyNode, parent: AnyNode): void {
    // An operator makes something else of its operand, and an index is not kept.
    const isUsedUp = parent.type === 'BinaryExpression' || parent.type === 'MemberExpression';
    if (!isUsedUp && mayMakeNan(node)) pass(node, 'computed');
    if (node.type !== 'AssignmentExpression' || !/^[*/%]=$/.test(node.operator)) return;
    const target = edits.textOf(node.left);
    if (parent.type === 'ExpressionStatement' && PLAIN_TARGET.test(target)) {
      edits.insert(
        node.end,
        `, ${target} !== ${target} && (${target} = ${HOOK}computed(${target}))`,
      );
    }
  }

  const hasAsm = edits.text.includes('use asm');
  const body = program.body.filter(({ start }) => !origins.isForeign(start));
  fullAncestor({ ...program, body } as Program, (node, _, ancestors) => {
    const parent = ancestors.at(-2) ?? program;
    if (node.type === 'CatchClause') {
      if (node.param?.type === 'Identifier') {
        edits.insert(node.body.start + 1, `${HOOK}caught(${node.param.name}); `);
      }
    } else if (isLineEnd(node, parent)) {
      pass(node, 'lineEnd');
    } else if (isRenamed(node, parent)) {
      pass(node, 'named');
    } else if (readsBits && !(hasAsm && ancestors.some(isAsm))) {
      hookArithmetic(node, parent);
    }
  });
}

/** A read of `EOL` or `os.EOL`. An imported name is a copy, which no getter could watch. */
function isLineEnd(node: AnyNode, parent: AnyNode): boolean {
  const name = node.type === 'MemberExpression' && !node.computed ? node.property : node;
  if (name.type !== 'Identifier' || !/^EOL\d*$/.test(name.name)) return false;
  if (parent.type === 'Property') return false;
  if (parent.type === 'VariableDeclarator') return parent.init === node;
  if (parent.type === 'AssignmentExpression') return parent.right === node;
  if (parent.type === 'CallExpression') return parent.callee !== node;
  return /^(BinaryExpression|TemplateLiteral|ArrayExpression|ReturnStatement)$/.test(parent.type);
}

/** The bundler's call that names a function or class, unless the name is a key, which stays. */
function isRenamed(node: AnyNode, parent: AnyNode): boolean {
  if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier') return false;
  return /^__name\d*$/.test(node.callee.name) && !parent.type.startsWith('Property');
}
