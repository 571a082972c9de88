import Papa from 'papaparse';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { isLocal, type NamedKeys, rankOf } from './key-names.js';
import { distinctKeys, type LogLine, type RecordReader, recordOf } from './log-record.js';
import { readingsOf, wholeNumberOf } from './written-values.js';

const SPACES = ' ';
const DELIMITERS = ['\t', ';', ',', '|', SPACES];
/** A title, a row of units and a rule may stand between the header and the first row. */
const HEADER_DISTANCE_MAX = 5;
const CELL_LINES_MAX = 100;

interface Table {
  delimiter: string;
  /** Empty for a column without a name. */
  header: string[];
  firstLine: number;
}

const PARSERS = Object.fromEntries(
  DELIMITERS.map((delimiter) => [delimiter, new Papa.Parser({ delimiter, newline: '\n' })]),
);

/** `isOpen` while a quoted cell goes on in the next line. */
function split(text: string, delimiter: string): { cells: string[]; isOpen: boolean } {
  if (delimiter === SPACES) return { cells: text.trim().split(/\s+/), isOpen: false };
  const { data, errors }: Papa.ParseResult<string[]> = PARSERS[delimiter].parse(text, 0, false);
  const isOpen = errors[0]?.code === 'MissingQuotes';
  const cells = (data[0] ?? []).map((cell) => cell.trim());
  return { cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), isOpen };
}

const isValue = (cell: string) =>
  readingsOf(cell).length > 0 ||
  (/^(?=.*\d)[\da-f]+$|^[\d\s:.,TZ+[\]-]+$/i.test(cell) && /\d/.test(cell));

/** Finds the first row of a table among a file's first lines, and the header above it. */
export function findTable(lines: readonly LogLine[], named: NamedKeys): Table | undefined {
  const isTick = (name: string) => rankOf(name, 'tick', named) >= 0;
  let guess: Table | undefined;
  for (const delimiter of DELIMITERS) {
    const rows = lines.map(
      ({ text }) => split(text.replace(/^(?:#|\/\/)\s*/, ''), delimiter).cells,
    );
    const isMostlyValues = (row: string[]) => row.filter(isValue).length > row.length / 2;
    const isRow = (row: string[]) =>
      row.length > 1 &&
      row.some((cell) => wholeNumberOf(cell) !== undefined) &&
      (delimiter !== SPACES || isMostlyValues(row));
    for (const [at, row] of rows.entries()) {
      if (!isRow(row)) continue;
      const headers = rows
        .slice(Math.max(0, at - HEADER_DISTANCE_MAX), at)
        .filter((names) => names.length > 1 && !names.some(isValue))
        .filter((names) => delimiter !== SPACES || names.length === row.length);
      const header = headers.findLast((names) =>
        names.some((name, column) => isTick(name) && wholeNumberOf(row[column]) !== undefined),
      );
      if (header) return { delimiter, header, firstLine: lines[at].line };
    }
    // In a line of text, the word for the tick stands in the row itself.
    const isWide = (row: string[]) =>
      isRow(row) &&
      isMostlyValues(row) &&
      !row.some((cell) =>
        cell.split(/[^\p{L}_]+/u).some((word) => word.length > 2 && isTick(word)),
      );
    if (!guess && rows.filter(isWide).length > rows.length / 2) {
      const at = rows.findIndex(isWide);
      const above = rows[at - 1] ?? [];
      const header = above.length === rows[at].length ? above : headerFor(rows[at], named);
      guess = { delimiter, header, firstLine: lines[at].line };
    }
  }
  return guess;
}

/** Without a header, columns go by their numbers, unless there is only a tick and a hash. */
function headerFor(row: readonly string[], named: NamedKeys): string[] {
  const isTime = row.map((cell) => isLocal('', cell.replace('[', '')));
  const isPair = isTime.filter((is) => !is).length === 2 && !named.tick && !named.hash;
  const names = isPair ? ['tick', 'hash'] : [];
  return row.map((_, at) => (isTime[at] ? 'time' : (names.shift() ?? `${at + 1}`)));
}

export function tableReader({ delimiter, header, firstLine }: Table): RecordReader {
  const keys = distinctKeys(header.map((name, at) => name || `${at + 1}`));
  let begun: LogLine | undefined;
  return {
    unfinished: () => begun,
    read(next, records) {
      if (next.line < firstLine) return true;
      if (!begun && /^(?:#|\/\/)/.test(next.text)) return false;
      const line = begun
        ? { ...next, line: begun.line, text: `${begun.text}\n${next.text}` }
        : next;
      const { cells, isOpen } = split(line.text, delimiter);
      begun = isOpen ? line : undefined;
      if (next.line - line.line > CELL_LINES_MAX) {
        throw new LineError(`is still inside a quote that opens on line ${line.line}`);
      }
      if (isOpen || cells.length === 0) return true;
      if (cells.length > keys.length) {
        if (!cells.slice(0, 2).some(isValue)) return false;
        throw new LineError(`has ${cells.length} cells, but the table has ${keys.length} columns`);
      }
      const fields = Object.fromEntries(keys.map((key, at) => [key, cells[at] || null]));
      records.push(recordOf(line, fields, 'table'));
      return true;
    },
  };
}
