import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { contrasted, element } from '../element.js';
import { type FailureView, isWithin, type Moment, type Row } from './failure-view.js';

interface Props {
  view: FailureView;
  moment: Moment | undefined;
  /** The path of the entity that was clicked on the map. */
  picked: string | null;
}

type Choose = (id: string, isOpen: boolean) => void;

const INDENT_DEPTH_MAX = 12;

function valueCells({ texts: [first, second = first], bits, differs, children }: Row) {
  return [first, second].map((text, side) => {
    const [own, other] = [bits?.[side], bits?.[1 - side]];
    return element(
      'td',
      children ? 'summary' : '',
      differs && !children ? contrasted(text, side === 0 ? second : first) : text,
      own && ' ',
      own && element('small', 'bits', contrasted(own, other ?? own)),
    );
  });
}

function lineRow(line: Line, choose: Choose, picked: string | null) {
  const style = `--depth: ${Math.min(line.depth, INDENT_DEPTH_MAX)}`;
  const toggle = (isOpen: boolean, label: string) => {
    const onClick = () => choose(line.id, !isOpen);
    return element('button', { type: 'button', 'aria-expanded': isOpen, onClick }, label);
  };
  if (!('row' in line)) {
    const content =
      'cutCount' in line
        ? `${line.cutCount.toLocaleString('en-US')} more, left out for size`
        : toggle(line.isOpen, `${line.foldedCount} equal`);
    return element(
      'tr',
      { key: line.id, class: 'folded' },
      element('th', { colspan: 3, style }, content),
    );
  }
  const { row, isOpen, pinnedPath } = line;
  const pin = pinnedPath === undefined ? '' : pinnedPath === picked ? 'pinned picked' : 'pinned';
  const canOpen = row.children?.length || row.cut;
  const mark = canOpen && isOpen ? 'holds-difference' : 'differs';
  return element(
    'tr',
    { key: line.id, class: `${row.differs ? mark : ''} ${pin}`.trim() || undefined },
    element('th', { scope: 'row', style }, canOpen ? toggle(isOpen, row.key) : row.key),
    canOpen && isOpen ? element('td', { colspan: 2 }) : valueCells(row),
  );
}

/** Scrolls the table alone: `scrollIntoView` would move the page too. */
function scrollToRow(box: HTMLElement | null, selector: string): void {
  const row = box?.querySelector<HTMLElement>(selector);
  if (box && row) box.scrollTop = row.offsetTop - box.clientHeight / 2;
}

/** Both sides' state in two columns. What the reader opens stays open as the slider moves. */
export function StateTable({ view: { rows, path }, moment, picked }: Props) {
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => scrollToRow(box.current, picked ? '.picked' : '.pinned'), [picked]);
  if (!moment) return element('p', 'note', 'The report has no state to compare on this tick.');
  const choose: Choose = (id, isOpen) => setChoices(new Map(choices).set(id, isOpen));
  const { sides, hashes, hashDiffers, root } = moment;
  const headings = sides.map((side, index) => element('th', `side side-${index}`, side));
  const hashRow: Row = { key: 'hash()', texts: hashes ?? [], differs: hashDiffers || undefined };
  const lines: Line[] = [
    ...visibleLines(rows, rows[root], [path, picked], choices),
    ...(hashes ? [{ id: 'hash', depth: 0, row: hashRow, isOpen: false }] : []),
  ];
  const body = lines.map((line) => lineRow(line, choose, picked));
  return element(
    'div',
    { class: 'state', ref: box, tabindex: 0, role: 'group', 'aria-label': 'State' },
    element(
      'table',
      '',
      element('thead', '', element('tr', '', element('th', '', 'path'), headings)),
      element('tbody', '', body),
    ),
  );
}

/** A line of the state table. `id` stays the same from tick to tick. */
type Line = { id: string; depth: number } & (
  | { row: Row; isOpen: boolean; pinnedPath?: string }
  | { foldedCount: number; isOpen: boolean }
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
    const folds = children.some(({ matters }) => matters);
    for (let start = 0; start < children.length; ) {
      let end = start;
      while (end < children.length && !children[end].matters) end++;
      if (folds && end - start > EQUAL_RUN_SHOWN_MAX) {
        const id = `equal ${children[start].path}`;
        const isOpen = choices.get(id) ?? false;
        // The line stays when it is opened, so that it keeps the keyboard's focus.
        lines.push({ id, depth, foldedCount: end - start, isOpen });
        if (!isOpen) start = end;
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
