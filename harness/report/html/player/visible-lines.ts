import { isWithin, type Row } from '../reel.js';

/** A line of the state table. `id` stays the same from tick to tick. */
export type Line = { id: string; depth: number } & (
  | { row: Row; isOpen: boolean; pinnedPath?: string }
  | { foldedCount: number }
  | { cutCount: number }
);

/** A few equal fields give context. More than this would bury the difference. */
const EQUAL_RUN_SHOWN_MAX = 4;

/**
 * What differs is open, and so are the pinned paths. The rest is folded until the reader opens it.
 *
 * @param choices By line id: what the reader has opened or closed.
 */
export function visibleLines(
  rows: Row[],
  root: Row,
  pinned: (string | null)[],
  choices: ReadonlyMap<string, boolean>,
): Line[] {
  const lines: Line[] = [];

  function addChildren(parent: Row, prefix: string, depth: number): void {
    const children = (parent.children ?? []).map((index) => {
      const [row, path] = [rows[index], `${prefix}${rows[index].key}`];
      const isOnPath = pinned.some((one) => isWithin(one, path));
      return { row, path, isOnPath, matters: isOnPath || row.differs === true };
    });
    const folds = children.some(({ matters }) => matters) && !choices.get(`equal ${prefix}`);
    for (let start = 0; start < children.length; ) {
      let end = start;
      while (end < children.length && !children[end].matters) end++;
      if (folds && end - start > EQUAL_RUN_SHOWN_MAX) {
        lines.push({ id: `equal ${prefix}`, depth, foldedCount: end - start });
        start = end;
        continue;
      }
      for (const { row, path, isOnPath, matters } of children.slice(start, end + 1)) {
        const id = `row ${path}`;
        const isOpen = choices.get(id) ?? (isOnPath || (matters && !row.isOneSided));
        lines.push({
          id,
          depth,
          row,
          isOpen,
          pinnedPath: pinned.includes(path) ? path : undefined,
        });
        if (isOpen) addChildren(row, `${path}.`, depth + 1);
      }
      start = end + 1;
    }
    if (parent.cut) lines.push({ id: `cut ${prefix}`, depth, cutCount: parent.cut });
  }

  if (root.children) addChildren(root, '', 0);
  else lines.push({ id: 'root', depth: 0, row: root, isOpen: false });
  return lines;
}
