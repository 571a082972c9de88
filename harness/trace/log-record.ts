export interface LogLine {
  /** Counted from 1. */
  line: number;
  text: string;
  /** False for a last line that no line feed ends. */
  isEnded: boolean;
  isUtf8: boolean;
}

export type Fields = Record<string, unknown>;

/** The keys and values of one JSON object, one row of a table, or one line of text. */
export interface LogRecord extends LogLine {
  fields: Fields;
  /** In a table and in text, every value is a string as it was written. */
  syntax: 'json' | 'table' | 'text';
}

/** Reads one syntax. */
export interface RecordReader {
  /** Adds the records that end on this line. Returns false if the line is some other message. */
  read(line: LogLine, records: LogRecord[]): boolean;
  /** The lines of a record that has begun and not ended, joined. */
  unfinished?(): LogLine | undefined;
}

export function recordOf(from: LogLine, fields: Fields, syntax: LogRecord['syntax']): LogRecord {
  const { line, text, isEnded, isUtf8 } = from;
  return { line, text, isEnded, isUtf8, fields, syntax };
}

export function isFields(value: unknown): value is Fields {
  return (
    typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype
  );
}

/** Keeps every value of a key that comes more than once: `x`, `x#2`, `x#3`. */
export function distinctKeys(keys: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return keys.map((key) => {
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count > 1 ? `${key}#${count}` : key;
  });
}
