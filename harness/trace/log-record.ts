export interface LogLine {
  /** Counted from 1. */
  line: number;
  text: string;
  /** False for a last line that no line feed ends. */
  isEnded: boolean;
}

export type Fields = Record<string, unknown>;

/** One JSON object, one row of a table, or one line of text. */
export interface LogRecord extends LogLine {
  /** In a table and in text, every value is a string as it was written. */
  fields: Fields;
  syntax: 'json' | 'table' | 'text';
  /** In text: how far the line is indented, and whether a time stamp stood before it. */
  indent?: number;
  isStamped?: boolean;
}

/** Reads one syntax. */
export interface RecordReader {
  /** The records that end on this line. */
  read(line: LogLine): LogRecord[];
  /** The lines of a record that has begun and not ended, joined. */
  begun?: LogLine;
}

export const COMMENT = /^\s*(?:#|\/\/|```)/;

export function recordOf(from: LogLine, fields: Fields, syntax: LogRecord['syntax']): LogRecord {
  return { line: from.line, text: from.text, isEnded: from.isEnded, fields, syntax };
}

export function isFields(value: unknown): value is Fields {
  return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;
}
