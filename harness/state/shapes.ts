// One loop for all objects looks up every field by name. So each list of fields that keeps coming
// back gets a function of its own, which the engine compiles to plain loads.
import {
  addStaged,
  childPath,
  STAGED_MAX,
  stagedNumbers,
  stagedPaths,
  sums,
} from './digest-sums.js';
import { STATE_DEPTH_MAX, STATE_VALUES_MAX } from './limits.js';
import { type Shape, type TextDigest, textDigest } from './text-digest.js';

type AddValue = (path: number, value: unknown, key: TextDigest, depth: number) => void;

const MISSES_PER_SHAPE = 100;
const SHAPES_PER_KEY_MAX = 4;
const FIELDS_MAX = 64;
const SHAPES_MAX = 500;
/** Other keys are ids, which come and go. This also keeps a subject's text out of the source. */
const FIELD_NAME = /^[A-Za-z_$][\w$]*$/;

const compiled = new Map<string, Shape>();

function compile(names: string[], add: AddValue): Shape {
  const keys = names.map(textDigest);
  const each = (line: (value: string, key: string, path: string, name: string) => string) =>
    keys
      .map(({ text, low }, at) => line(`value${at}`, `key${at}`, `childPath(path, ${low})`, text))
      .join('\n');
  const source = `const [${keys.map((_, at) => `key${at}`)}] = keys;
  return function shape(path, object, depth) {
    let count = 0;
    for (const name in object) {
      if (name !== names[count++]) return false;
      if (!Object.prototype.hasOwnProperty.call(object, name)) return false;
    }
    if (count !== ${names.length}) return false;
    ${each((value, _key, _path, name) => `const ${value} = object.${name};`)}
    sums.values += count;
    const isWithinLimits = depth < ${STATE_DEPTH_MAX} && sums.values <= ${STATE_VALUES_MAX};
    if (sums.staged > ${STAGED_MAX - names.length}) addStaged();
    let staged = sums.staged;
    ${each(
      (value, _key, path) => `if (typeof ${value} === 'number') {
        stagedNumbers[staged] = ${value};
        stagedPaths[staged++] = ${path};
      }`,
    )}
    sums.staged = staged;
    ${each(
      (value, key, path) => `if (typeof ${value} !== 'number') {
        const child = ${path};
        const mayFit = isWithinLimits && ${key}.shapes.length > 0 && ${value}?.constructor === Object;
        if (!(mayFit && ${key}.shapes[0](child, ${value}, depth + 1))) add(child, ${value}, ${key}, depth);
      }`,
    )}
    return true;
  }`;
  const bindings = { names, keys, add, addStaged, childPath, stagedNumbers, stagedPaths, sums };
  return new Function(...Object.keys(bindings), source)(...Object.values(bindings));
}

/** Notes an object that none of its key's shapes fit, and now and then adds a shape that does. */
export function learnShape(key: TextDigest, object: object, add: AddValue): void {
  if (++key.misses % MISSES_PER_SHAPE !== 0 || key.shapes.length >= SHAPES_PER_KEY_MAX) return;
  const names = Object.keys(object);
  if (names.length === 0 || names.length > FIELDS_MAX) return;
  if (!names.every((name) => FIELD_NAME.test(name))) return;
  const id = names.join();
  if (!compiled.has(id) && compiled.size < SHAPES_MAX) compiled.set(id, compile(names, add));
  const shape = compiled.get(id);
  if (shape && !key.shapes.includes(shape)) key.shapes = [...key.shapes, shape];
}
