import { failureKey } from '../diagnose/finding.js';
import { type Identity, shows, symptomOf } from '../diagnose/symptom.js';
import type { Table } from '../play/table.js';
import { failureHeadline } from '../report/describe-failure.js';
import { type Found, outlined, reduce } from './reduce.js';
import type { Failure } from './report-schema.js';
import type { Soak } from './search.js';
import type { RunSettings } from './settings.js';
import type { Suspect } from './triage.js';

type Known = Identity & { property: string };

/** Keeps one case for each distinct failure of a soak: its property, kind and path pattern. */
export class DistinctFailures implements Soak {
  readonly failures: Failure[] = [];
  private readonly known: Known[] = [];

  constructor(private readonly settings: RunSettings) {}

  /** Asked of warm peers, since a common bug can fail most scenarios. */
  async isKnown(table: Table, { trial, outcome }: Suspect): Promise<boolean> {
    const properties = [trial.property, table.loaded.properties[0].name];
    const candidates = this.known.filter(({ property }) => properties.includes(property));
    if (candidates.length === 0) return false;
    const symptom = await symptomOf(table, trial, outcome, { isolation: 'warm' });
    return symptom !== undefined && candidates.some((known) => shows(symptom, known));
  }

  async keep(table: Table, found: Found): Promise<void> {
    const verified = await outlined(table, found.verified);
    if (!this.claim(verified.finding)) return;
    // Shrinking can show that two failures are one.
    let isNew = true;
    const failure = await reduce(table, { ...found, verified }, this.settings, (shrunk) => {
      isNew = failureKey(shrunk) === failureKey(verified.finding) || this.claim(shrunk);
      return isNew;
    });
    if (!isNew) return;
    this.failures.push(failure);
    this.settings.progress.note(
      `${failureHeadline(failure)}${failure.case ? `: ${failure.case}` : ''}`,
    );
  }

  /** Notes a failure before it is shrunk, so that no other worker starts on it. False if it is known. */
  private claim(finding: Known): boolean {
    const isNew = !this.known.some((known) => failureKey(known) === failureKey(finding));
    if (isNew) this.known.push(finding);
    return isNew;
  }
}
