// Decides which of the variables that a function captures are its state.
import type { AnyNode } from 'acorn';
import type { Variable } from 'eslint-scope';
import { isFunction } from './forms.js';
import {
  functionIn,
  homeOf,
  isOfLibrary,
  levelOf,
  rootOf,
  type Use,
  type Variables,
} from './variables.js';

/**
 * What a variable is to a function that uses it. A `shared` one is not compared: it is an object
 * that other code holds too, such as a world, of which `state()` may show only a part. Or it is a
 * function, which may have state of its own. A `helper` is a function of the module. The state
 * of a helper is not compared, since it is mostly caches and scratch space.
 */
export type Role = 'state' | 'shared' | 'helper';

const NEW_OBJECT = /^(Object|Array|New)Expression$/;
const MAKES_OBJECT = /^(Map|Set|DataView|\w*Array|Object|structuredClone)$/;
const WRITES = /^(changes|updates|adds)$/;
const MAY_WRITE = /^(changes|updates|adds|lends)$/;

/** A list or a record of plain values, which cannot be a world. */
function isFlat(value: AnyNode): boolean {
  if (value.type === 'ArrayExpression') return true;
  if (value.type === 'ObjectExpression') {
    return value.properties.every(
      (field) => field.type === 'Property' && !NEW_OBJECT.test(field.value.type),
    );
  }
  if (value.type !== 'NewExpression' && value.type !== 'CallExpression') return false;
  const maker = rootOf(value.callee);
  return maker.type === 'Identifier' ? MAKES_OBJECT.test(maker.name) : isFlat(maker);
}

/** Whether a use passes the test, of this variable or of one that is given its value. */
function hasUse(first: Variable, inParts: boolean, all: Variables, test: (use: Use) => boolean) {
  const reached = new Set([first]);
  for (const each of reached) {
    for (const use of all.usesOf(each)) {
      if (test(use)) return true;
      if (inParts || !use.isPart) for (const next of use.to ?? []) reached.add(next);
    }
  }
  return false;
}

/** Whether it holds a new object that only closures keep. */
function isHidden(variable: Variable, all: Variables): boolean {
  const asked = new Set<AnyNode>();

  /** @param isResult Whether it is being returned to the variable that is asked about. */
  function holdsNew(holder: Variable, isResult: boolean): boolean {
    const leaks = (use: Use) =>
      all.isForState(use) ||
      (use.isAtHome && use.action === 'stores') ||
      (use.isAtHome && use.action === 'returns' && use.variable === holder && !isResult);
    if (hasUse(holder, false, all, leaks)) return false;
    return all.sourcesOf(holder).some((source) => isNew(source, isResult));
  }

  function isNew(value: AnyNode, isResult: boolean): boolean {
    if (asked.has(value)) return false;
    asked.add(value);
    if (NEW_OBJECT.test(value.type)) return true;
    if (value.type === 'LogicalExpression') return isNew(value.right, isResult);
    if (value.type === 'ConditionalExpression')
      return isNew(value.consequent, isResult) || isNew(value.alternate, isResult);
    if (value.type === 'CallExpression') {
      const called = functionIn(value.callee);
      if (called) return all.resultsOf(called).some((result) => isNew(result, true));
      return isFlat(value) || isOfLibrary(value.callee);
    }
    const source = value.variable;
    if (!source || levelOf(homeOf(source)) !== 'local') return false;
    // A function that returns what it was given has made nothing.
    return !(isResult && source.defs[0]?.type === 'Parameter') && holdsNew(source, isResult);
  }
  return holdsNew(variable, false);
}

/** Whether a function's first change to an object builds on what an earlier call left in it. */
function isCarriedOver(uses: Use[]): boolean {
  const changes = uses.filter(
    ({ action, to, isPart }) => MAY_WRITE.test(action) || (to && !isPart),
  );
  const isFirst = (use: Use) => changes.find(({ user }) => user === use.user) === use;
  return changes.some((use) => use.action === 'updates' && !use.isAtHome && isFirst(use));
}

/** Gives a variable's role at each of its uses, or undefined where it has none. */
export function rolesOf(
  variable: Variable,
  isOwn: boolean,
  all: Variables,
): (use: Use) => Role | undefined {
  const level = levelOf(homeOf(variable));
  const [uses, sources] = [all.usesOf(variable), all.sourcesOf(variable)];
  const assignments = uses.filter(({ action }) => action === 'assigns');
  const isAssigned =
    assignments.some((use) => !use.isAtHome && levelOf(use.user) === 'local') ||
    (isOwn && level !== 'module' && assignments.length > 0);
  const mayWrite = ({ action, variable }: Use) =>
    MAY_WRITE.test(action) || (action === 'asks' && !all.sourcesOf(variable).some(isFlat));
  const mayChange = hasUse(variable, true, all, mayWrite);

  function holdsState(): boolean {
    if (uses.some((use) => all.isForState(use))) return false;
    // A module has scratch space and caches, which are filled before they are read.
    if (level === 'module') return sources.some(isFlat) && isCarriedOver(uses);
    // A library's generator is often a function around an object that nothing else can reach.
    if (!isOwn && sources.some(({ type }) => /^(New|This)Expression$/.test(type))) return true;
    if (sources.some(isFlat) && uses.some(({ action }) => WRITES.test(action))) return true;
    return mayChange && isHidden(variable, all);
  }
  const isState = holdsState();

  return (use) => {
    // `bind` keeps the value that a variable has then, whatever is assigned later.
    if (isAssigned && isFunction(use.user as AnyNode)) return 'state';
    // A log that the function only adds to changes nothing that it does.
    if (isState && use.action !== 'adds') return 'state';
    if (level === 'module' && use.action === 'calls') return 'helper';
    if (level === 'module') return mayWrite(use) ? 'shared' : undefined;
    return mayChange || use.action === 'calls' ? 'shared' : undefined;
  };
}
