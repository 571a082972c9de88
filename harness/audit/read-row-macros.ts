import { InputError } from '../plumbing/input-error.js';

/** One use of a macro, such as `SYNC(FHealth, Current, Maximum)`. */
export interface MacroCall {
  name: string;
  args: string[];
  line: number;
}

export interface Macro {
  line: number;
  parameters: string[];
  calls: MacroCall[];
}

/** A literal may hold what looks like a comment, a comma or a bracket, so both go in one pass. */
const COMMENT_OR_LITERAL = /\/\*[\s\S]*?\*\/|\/\/(?:\\\n|.)*|"(?:\\[\s\S]|[^"\\\n])*"|'\\?.'/g;
const DIRECTIVE = /^[ \t]*#[ \t]*(\w+)((?:\\[ \t]*\n|.)*)/gm;
const CALL = /(\w+)[\s\\]*(?:\(((?:[^()]|\([^()]*\))*)\))?/g;

/**
 * The macros that a header defines, and the calls in each. This reads directives and not C++, so it
 * needs no compiler and none of the header's includes.
 *
 * @param isWanted Whether it matters that a macro has two definitions.
 */
export function readMacros(
  path: string,
  source: string,
  isWanted: (name: string) => boolean,
): Map<string, Macro> {
  const text = source
    .replace(/\r\n?/g, '\n')
    .replace(COMMENT_OR_LITERAL, (found) => found.replace(/.+/g, ' ').replaceAll('\n', '\\\n'));
  const lineAt = lineCounter(text);
  const macros = new Map<string, Macro>();
  const bodies = new Map<string, string>();
  /** For each open `#if`: whether its present branch is taken, where that is a plain 0 or 1. */
  const branches: (boolean | undefined)[] = [];

  for (const { 0: whole, 1: directive, 2: rest, index } of text.matchAll(DIRECTIVE)) {
    const condition = { 0: false, 1: true }[rest.trim()];
    if (directive.startsWith('if')) branches.push(condition);
    else if (directive.startsWith('el')) {
      const earlier = branches.pop();
      branches.push(earlier ? false : earlier === false && directive === 'else' ? true : undefined);
    } else if (directive === 'endif') branches.pop();
    if (branches.includes(false)) continue;

    const [head = '', name = '', parameters] = /^[\s\\]*(\w+)(?:\(([^)]*)\))?/.exec(rest) ?? [];
    if (directive === 'undef') bodies.delete(name);
    if (directive !== 'define') continue;
    const line = lineAt(index);
    const body = rest.slice(head.length);
    const plainBody = body.replace(/[\s\\]/g, '');
    if (isWanted(name) && (bodies.get(name) ?? plainBody) !== plainBody) {
      throw new InputError(
        `${path}:${line}: ${name} is also defined on line ${macros.get(name)?.line}, so the build ` +
          "decides which counts. Check what your compiler's -E -dM prints for this header.",
      );
    }
    bodies.set(name, plainBody);
    const bodyAt = index + whole.length - body.length;
    const calls = [...body.matchAll(CALL)].map((call) => ({
      name: call[1],
      args: listIn(call[2]),
      line: lineAt(bodyAt + call.index),
    }));
    macros.set(name, { line, parameters: listIn(parameters), calls });
  }
  return macros;
}

const listIn = (text = '') =>
  text
    .replace(/[\s\\]/g, '')
    .split(',')
    .filter(Boolean);

/** Gives the line of each offset, which must be asked for in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let at = 0;
  return (offset) => {
    for (; at < offset; at++) if (text[at] === '\n') line++;
    return line;
  };
}
