import { isObject } from './built-ins.js';
import { Refusal } from './contents.js';

const COMPARED_DEPTH = 4;

export const getterOf: (this: object, key: PropertyKey) => unknown = Reflect.get(
  Object.prototype,
  '__lookupGetter__',
);

/** A getter may well answer with a new copy each time. */
function isSameAnswer(first: unknown, second: unknown, depth: number): boolean {
  if (Object.is(first, second) || typeof first === 'function') return true;
  if (!isObject(first) || !isObject(second)) return false;
  if (depth === 0) return true;
  const [left, right] = [first, second].map((answer) =>
    answer instanceof Map || answer instanceof Set
      ? [...answer]
      : Object.values(Object.getOwnPropertyDescriptors(answer)).map(({ value }) => value),
  );
  return (
    left.length === right.length &&
    left.every((item, at) => isSameAnswer(item, right[at], depth - 1))
  );
}

export function callGetter(object: object, key: PropertyKey, name: string): unknown {
  const advice = 'Return the data behind it, or list the path under `ignore`.';
  let answers: unknown[];
  try {
    answers = [Reflect.get(object, key), Reflect.get(object, key)];
  } catch (error) {
    throw new Refusal(`has a getter that throws (${error})`, advice, name);
  }
  if (isSameAnswer(answers[0], answers[1], COMPARED_DEPTH)) return answers[0];
  throw new Refusal('has a getter that answers differently each time', advice, name);
}
