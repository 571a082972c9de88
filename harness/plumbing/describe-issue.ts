import type * as z from 'zod';

/** The first thing that is wrong, with its place. Parse with `reportInput` to get "is missing". */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  const place = issue.path.map(String).join('.');
  if (issue.input === undefined && place) return `${place} is missing.`;
  const cause = issue.message.replace(/^Invalid (input|option): /, '');
  return `${place ? `${place}: ` : ''}${cause}.`;
}
