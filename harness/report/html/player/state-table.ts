import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { contrasted } from '../contrasted.js';
import { element } from '../element.js';
import type { Frame, Reel, Row } from '../reel.js';
import { type Line, visibleLines } from './visible-lines.js';

interface Props {
  reel: Reel;
  frame: Frame | undefined;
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
        : toggle(false, `${line.foldedCount} equal`);
    return element('tr', 'folded', element('th', { colspan: 3, style }, content));
  }
  const { row, isOpen, pinnedPath } = line;
  const pin = pinnedPath === undefined ? '' : pinnedPath === picked ? 'pinned picked' : 'pinned';
  const canOpen = row.children?.length || row.cut;
  const mark = canOpen && isOpen ? 'holds-difference' : 'differs';
  return element(
    'tr',
    `${row.differs ? mark : ''} ${pin}`.trim(),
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
export function StateTable({ reel: { rows, path }, frame, picked }: Props) {
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => scrollToRow(box.current, picked ? '.picked' : '.pinned'), [picked]);
  if (!frame) return element('p', 'note', 'The report has no state to compare on this tick.');
  const choose: Choose = (id, isOpen) => setChoices(new Map(choices).set(id, isOpen));
  const { sides, hashes, hashDiffers, root } = frame;
  const headings = sides.map((side, index) => element('th', `side side-${index}`, side));
  const hashRow: Row = { key: 'hash()', texts: hashes ?? [], differs: hashDiffers || undefined };
  const lines: Line[] = [
    ...visibleLines(rows, rows[root], [path, picked], choices),
    ...(hashes ? [{ id: 'hash', depth: 0, row: hashRow, isOpen: false }] : []),
  ];
  const body = lines.map((line) => lineRow(line, choose, picked));
  return element(
    'div',
    { class: 'state', ref: box },
    element(
      'table',
      '',
      element('thead', '', element('tr', '', element('th', '', 'path'), headings)),
      element('tbody', '', body),
    ),
  );
}
