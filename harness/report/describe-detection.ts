import { plainText } from '../plumbing/text.js';
import type { DetectionTable } from '../run/detect-defects.js';

const HEADINGS = ['Defect', 'Seeds', 'Scenarios', 'Commands', 'Property', 'Kind', 'Differences'];

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const spread = (values: number[]) =>
  values.length > 0 ? `${median(values)} (${Math.max(...values)})` : '-';
const distinct = (texts: string[]) => [...new Set(texts)].join(' or ') || '-';

/** The detection table, which is also a Markdown table. */
export function describeDetection({
  subject,
  seeds,
  runs,
  defaultRuns,
  defects,
}: DetectionTable): string {
  const rows = defects.map(({ name, found }) =>
    [
      name,
      `${found.length}/${seeds}`,
      spread(found.map(({ scenarios }) => scenarios)),
      spread(found.map(({ commands }) => commands)),
      distinct(found.map(({ property }) => property)),
      distinct(found.map(({ kind }) => kind)),
      distinct(found.map(({ differences }) => differences.join(' + ') || 'none')),
    ].map((cell) => plainText(cell).replaceAll('|', '\\|')),
  );
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column].length)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const within = (budget: number) =>
    defects.filter(
      ({ found }) => found.filter(({ scenarios }) => scenarios <= budget).length === seeds,
    ).length;
  const sizes = defects.flatMap(({ found }) => found.map(({ commands }) => commands));
  return [
    ...[HEADINGS, widths.map((width) => '-'.repeat(width)), ...rows].map(line),
    '',
    'Scenarios (per property) and commands are the median over the seeds, with the most in brackets.',
    plainText(
      `${subject}: every seed found ${within(runs)} of ${defects.length} defects within ${runs} scenarios, and ${within(defaultRuns)} within the default ${defaultRuns}. Commands: ${spread(sizes)}.`,
    ),
  ].join('\n');
}
