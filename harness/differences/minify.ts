import { type DifferenceDefinition, type ShimContext, scrambleText, setGetter } from './shim.js';

const LETTERS = 'etnrisoaluc';

/** Short, and in another order than the names that they stand for. */
function shortName(name: string): string {
  const word = scrambleText(name, 1);
  return LETTERS[word % LETTERS.length] + (word >>> 8).toString(36);
}

/** The bundle passes each class and function that a minifier would rename through this. */
function installMinify({ differs, isOn, note, bundleHooks }: ShimContext): undefined {
  if (!differs) return;
  bundleHooks.named = (made) => {
    if (!isOn()) return made;
    const name = shortName((made as () => void).name);
    setGetter(made as object, 'name', () => {
      note('Function.name');
      return name;
    });
    return made;
  };
}

export const minify: DifferenceDefinition = {
  remedy:
    'Give each class or function a key of your own, such as a static field, in place of its name.',
  install: installMinify,
};
