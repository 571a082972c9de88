import { parse } from '@humanwhocodes/momoa';
import type * as z from 'zod';
import { readText } from './files.js';
import { InputError } from './input-error.js';

interface JsonFormat<Schema> {
  /** Such as "case". */
  noun: string;
  version: number;
  schema: Schema;
}

/** `JSON.parse` on Node 20 names no line. This parser does, but is too slow for every file. */
function mistakeIn(text: string): string {
  try {
    parse(text);
  } catch (error) {
    if (error instanceof RangeError) return 'it is nested too deeply.';
    return (error as Error).message.replace(/\.? \((\d+):(\d+)\)$/, ' at line $1, column $2.');
  }
  return 'a string holds a raw control character, such as a tab or a line break.';
}

/** Reads one of lockcheck's own files. Every refusal names the file, the place and the cause. */
export async function readJson<Schema extends z.ZodType>(
  path: string,
  { noun, version, schema }: JsonFormat<Schema>,
): Promise<z.output<Schema>> {
  const text = await readText(path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new InputError(`${path}: is not valid JSON: ${mistakeIn(text)}`);
  }
  const { format } = Object(json);
  if (Number.isInteger(format) && format > version) {
    throw new InputError(
      `${path}: is a ${noun} of format ${format}, from a newer lockcheck. This one reads format ${version}: upgrade it.`,
    );
  }
  const { data, error } = schema.safeParse(json, { reportInput: true });
  if (error) throw new InputError(`${path}: is not a valid ${noun}: ${describeIssue(error)}`);
  return data as z.output<Schema>;
}

/** The first thing that is wrong, with its place. Parse with `reportInput` to get "is missing". */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  const place = issue.path.map(String).join('.');
  if (issue.input === undefined && place) return `${place} is missing.`;
  const cause = issue.message.replace(/^Invalid (input|option): /, '');
  return `${place ? `${place}: ` : ''}${cause}.`;
}
