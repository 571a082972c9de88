import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { grouped } from '../../../plumbing/text.js';
import { button, contrasted, element } from '../element.js';
import { type FailureView, isWithin, type Moment, type Row } from './failure-view.js';

interface Props {
  view: FailureView;
  moment: Moment | undefined;
  /** The entity that was clicked on the map. */
  picked: { path: string } | undefined;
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

function lineRow(line: Line, choose: Choose, [failed, picked]: (string | null)[]) {
  const style = `--depth: ${Math.min(line.depth, INDENT_DEPTH_MAX)}`;
  const toggle = (isOpen: boolean, label: string) =>
    button({ 'aria-expanded': isOpen }, () => choose(line.id, !isOpen), label);
  if (!('row' in line)) {
    const content =
      'cutCount' in line
        ? `${grouped(line.cutCount)} more, left out for size`
        : toggle(line.isOpen, `${line.foldedCount} equal`);
    return element(
      'tr',
      { key: line.id, class: 'folded' },
      element('th', { colspan: 3, style }, content),
    );
  }
  const { row, isOpen, pinnedPath } = line;
  const pin = [pinnedPath === failed && 'pinned', pinnedPath === picked && 'picked']
    .filter(Boolean)
    .join(' ');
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
export function StateTable({ view: { rows, path, stops, start }, moment, picked: click }: Props) {
  const picked = click?.path ?? null;
  const box = useRef<HTMLElement>(null);
  const [, redraw] = useState({});
  const { current: choices } = useRef(new Map<string, boolean>());
  // A click on the map opens what the reader had closed above the entity.
  useMemo(() => {
    for (const id of choices.keys())
      if (isWithin(picked, id.replace(/^row /, ''))) choices.delete(id);
  }, [click]);
  // The rows change with the tick, and the table's place with them. A reader who has opened
  // something is watching that, and is moved only on coming back to the failure.
  useLayoutEffect(() => {
    if (moment === stops[start].moment) scrollToRow(box.current, '.pinned');
    else if (choices.size === 0) scrollToRow(box.current, picked ? '.picked' : '.pinned');
  }, [moment]);
  useLayoutEffect(() => {
    if (!click) return;
    scrollToRow(box.current, '.picked');
    box.current?.querySelector('.picked')?.scrollIntoView({ block: 'nearest' });
  }, [click]);
  if (!moment) return null;
  const choose: Choose = (id, isOpen) => {
    choices.set(id, isOpen);
    redraw({});
  };
  const { sides, hashes, hashDiffers, root } = moment;
  const headings = sides.map((side, index) => element('th', `side side-${index}`, side));
  const hashRow: Row = { key: 'hash()', texts: hashes ?? [], differs: hashDiffers || undefined };
  const lines: Line[] = [
    ...visibleLines(rows, rows[root], [path, picked], choices),
    ...(hashes ? [{ id: 'hash', depth: 0, row: hashRow, isOpen: false }] : []),
  ];
  const body = lines.map((line) => lineRow(line, choose, [path, picked]));
  if (picked !== null && !lines.some((line) => 'row' in line && line.pinnedPath === picked)) {
    const cut = lines.findLastIndex(
      ({ id }) => id.startsWith('cut ') && picked.startsWith(id.slice(4)),
    );
    const why = cut < 0 ? 'is not in the state on this tick' : 'is among those left out for size';
    const cell = element(
      'th',
      { colspan: 3, style: '--depth: 0', role: 'status' },
      `${picked} ${why}.`,
    );
    body.splice(cut + 1, 0, element('tr', { key: 'picked', class: 'picked absent' }, cell));
  }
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
