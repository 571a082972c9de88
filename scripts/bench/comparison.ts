/** A measurement beside its baseline, and the target for the one over the other. */
export type Comparison = {
  work: string;
  against: string;
  unit: string;
  measured: number;
  baseline: number;
} & ({ atMost: number } | { atLeast: number });

const figure = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export function describeComparison(comparison: Comparison): string {
  const { work, against, unit, measured, baseline } = comparison;
  const ratio = measured / baseline;
  const [target, isMet] =
    'atMost' in comparison
      ? [`at most ${comparison.atMost}×`, ratio <= comparison.atMost]
      : [`at least ${comparison.atLeast}×`, ratio >= comparison.atLeast];
  return [
    `${(isMet ? 'met' : 'MISSED').padEnd(6)} ${ratio.toFixed(2).padStart(6)}×  ${work} (target: ${target})`,
    `${''.padEnd(15)} ${figure(measured)} ${unit}; ${against}: ${figure(baseline)}`,
  ].join('\n');
}
