import parseJson, { type JSONError } from 'parse-json';
import type * as z from 'zod';
import { InputError } from '../input-error.js';
import { describeIssue } from './describe-issue.js';
import { readText } from './read-text.js';

interface JsonFormat<Schema> {
  /** Such as "case". */
  noun: string;
  version: number;
  schema: Schema;
}

/** Reads one of lockcheck's own files. Every refusal names the file, the place and the cause. */
export async function readJson<Schema extends z.ZodType>(
  path: string,
  { noun, version, schema }: JsonFormat<Schema>,
): Promise<z.output<Schema>> {
  const text = await readText(path);
  let json: unknown;
  try {
    json = parseJson(text);
  } catch (error) {
    const [cause] = (error as JSONError).message.split('\n');
    throw new InputError(`${path}: is not valid JSON: ${cause}`);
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
