import Papa from 'papaparse';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { type NamedKeys, rankOf } from './key-names.js';
import { COMMENT, type LogLine, type RecordReader, recordOf } from './log-record.js';
import { readText } from './text-line.js';
import { readingsOf, wholeNumberOf } from './written-values.js';

const SPACES = ' ';
const DELIMITERS = ['\t', ';', ',', '|', SPACES];
const RULE = /^[-=+]*$/;
/** A quote that stays open for longer is a mistake, and would swallow the file. */
const CELL_LINES_MAX = 100;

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
  readingsOf(cell).length > 0 || /^(?=.*\d)(?:[\da-f]+|[\d\s:.,TZ+[\]-]+)$/i.test(cell);
const isName = (cell: string) =>
  !/[=:]\s*\S*\d/.test(cell) && (!isValue(cell) || /^\D\d$/.test(cell));

/** The reader for a file that starts with these lines, if it is a table. */
export function tableReader(lines: readonly LogLine[], named: NamedKeys): RecordReader | undefined {
  const isTick = (name: string) => rankOf(name, 'tick', named) >= 0;
  for (const delimiter of DELIMITERS) {
    const rows = lines.map(({ text }) => split(text.replace(COMMENT, ''), delimiter).cells);
    // Without a header, the user names the columns by their numbers.
    const numbers = rows.at(-1)?.map((_, column) => `${column + 1}`) ?? [];
    for (const [at, header] of [numbers, ...rows].entries()) {
      if (header.length < 2 || (at > 0 && !header.every(isName))) continue;
      const column = header.findIndex(isTick);
      const isWide = (row: string[]) => row.length === header.length && row.some(isValue);
      const isRow = (row: string[]) =>
        wholeNumberOf(row[column], true) !== undefined && (delimiter !== SPACES || isWide(row));
      const below = rows.slice(at);
      // A dump may have a small table under each tick. With no tick, all must be rows.
      const hasTick = (line: LogLine) => Object.keys(readText(line).fields).some(isTick);
      const isTable =
        below.filter(isRow).length > below.length / 3 ||
        (at === 1 && delimiter !== SPACES && below.length > 0 && below.every(isWide));
      if (isTable && (at === 0 || lines.filter(hasTick).length < 2))
        return rowReader(delimiter, header, lines[at - 1]?.line ?? 0);
    }
  }
  return undefined;
}

function rowReader(delimiter: string, header: string[], headerLine: number): RecordReader {
  const keys = header.map((name, at) => (name && header.indexOf(name) === at ? name : `${at + 1}`));
  return {
    read(next) {
      const { begun } = this;
      if (!begun && (next.line <= headerLine || COMMENT.test(next.text))) return [];
      const line = {
        ...next,
        ...(begun && { line: begun.line, text: `${begun.text}\n${next.text}` }),
      };
      const { cells, isOpen } = split(line.text, delimiter);
      this.begun = isOpen ? line : undefined;
      if (next.line - line.line > CELL_LINES_MAX)
        throw new LineError(`is still inside a quote that opens on line ${line.line}`);
      if (isOpen || cells.every((cell, at) => cell === header[at] || RULE.test(cell))) return [];
      if (cells.length > keys.length) {
        if (delimiter === SPACES || !cells.slice(0, 2).some(isValue)) return [readText(line)];
        throw new LineError(`has ${cells.length} cells, but the table has ${keys.length} columns`);
      }
      const fields = Object.fromEntries(keys.map((key, at) => [key, cells[at] || null]));
      return [recordOf(line, fields, 'table')];
    },
  };
}
