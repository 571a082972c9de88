import { plainPropertyOf } from '../contract/property.js';
import { bugKey } from '../play/failure.js';
import { InputError } from '../plumbing/input-error.js';
import type { PropertyReport, Report, ReportedFailure, SubjectReport } from './report-schema.js';
import { NO_TIME, sumOf, sumTotals } from './totals.js';
import { inReportOrder, settle } from './verdict.js';

interface ShardFile {
  path: string;
  report: Report;
}

const runOf = ({ seed, shard, subjects }: Report) => ({
  seed,
  'number of shards': shard?.count,
  subjects: subjects.map(({ name }) => name).join(', '),
  'code or choice of options': subjects.map(({ fingerprint }) => fingerprint).join(),
});

function checkShards(files: ShardFile[]): void {
  const [first] = files;
  const seen = new Map<number, string>();
  for (const { path, report } of files) {
    if (!report.shard)
      throw new InputError(`${path} is not the report of a shard: run with --shard I/N.`);
    const [expected, actual] = [first.report, report].map((one) => Object.entries(runOf(one)));
    const unlike = actual.find(([, value], index) => value !== expected[index][1]);
    if (unlike || report.shard.index > report.shard.count) {
      throw new InputError(
        `${path} is from another run than ${first.path}: its ${unlike?.[0] ?? 'shard'} differs.`,
      );
    }
    const twin = seen.get(report.shard.index);
    if (twin) throw new InputError(`Shard ${report.shard.index} is repeated: ${twin} and ${path}.`);
    seen.set(report.shard.index, path);
  }
  const count = first.report.shard?.count ?? 0;
  if (seen.size < count) {
    let index = 1;
    while (seen.has(index)) index++;
    throw new InputError(
      `Shard ${index}/${count} is missing: ${seen.size} of ${count} reports were given.`,
    );
  }
}

function mergeProperty(parts: PropertyReport[]): PropertyReport {
  const failed = parts.flatMap(({ failedScenario }) => failedScenario ?? []);
  return {
    ...parts[0],
    ...sumOf({ runs: 0, ticksCompared: 0, ticksPlayed: 0, endedAtKnownBugs: 0 }, parts),
    failedScenario: failed.length > 0 ? Math.min(...failed) : undefined,
  };
}

function inEach<Item>(lists: Item[][]): Item[] {
  const keys = lists.map((list) => new Set(list.map((one) => JSON.stringify(one))));
  return lists[0].filter((one) => keys.every((all) => all.has(JSON.stringify(one))));
}

function mergeCoverage(parts: SubjectReport['reach'][]) {
  const masks = parts.map(({ lineMask = '' }) => Buffer.from(lineMask, 'base64'));
  const joined = [...masks[0]].map((_, at) => masks.reduce((byte, mask) => byte | mask[at], 0));
  return {
    linesRun: joined.reduce((sum, byte) => sum + byte.toString(2).replaceAll('0', '').length, 0),
    neverRan: inEach(parts.map(({ neverRan }) => neverRan)),
    unreachedSites: inEach(parts.map(({ unreachedSites }) => unreachedSites)),
  };
}

function mergeAgainst(parts: NonNullable<SubjectReport['against']>[]) {
  const linesRun = new Set(parts.flatMap((part) => part.linesRun));
  return {
    ...parts[0],
    linesRun: [...linesRun],
    linesNotRun: parts[0].linesNotRun.filter((line) => !linesRun.has(line)),
    changes: distinct(parts.flatMap(({ changes }) => changes)),
  };
}

function mergeSubject(parts: SubjectReport[]): SubjectReport {
  const [first] = parts;
  const sums = sumTotals(parts);
  return {
    ...first,
    ...sums,
    reach: { ...first.reach, ...sums.reach, ...mergeCoverage(parts.map(({ reach }) => reach)) },
    cost: first.cost && {
      ...first.cost,
      ...sumOf(
        NO_TIME,
        parts.flatMap(({ cost }) => cost ?? []),
      ),
    },
    against: first.against && mergeAgainst(parts.flatMap(({ against }) => against ?? [])),
    hasFullBudget: parts.some(({ hasFullBudget }) => hasFullBudget),
    cases: parts.flatMap(({ cases }) => cases),
    recordings: first.recordings && parts.flatMap(({ recordings = [] }) => recordings),
    properties: first.properties.map((_, index) =>
      mergeProperty(parts.map(({ properties }) => properties[index])),
    ),
  };
}

/** In a soak every distinct failure stays, once. */
function distinct(failures: ReportedFailure[]): ReportedFailure[] {
  const smallestLast = failures.toSorted((a, b) => b.commands - a.commands);
  return [...new Map(smallestLast.map((failure) => [bugKey(failure), failure])).values()];
}

/** What one machine would have reported: each property's first failure, up to a plain divergence. */
function firstFailures(failures: ReportedFailure[], properties: PropertyReport[]) {
  const firsts = inReportOrder(failures, properties)
    .filter(({ search }) =>
      properties.some(
        ({ name, failedScenario }) =>
          name === search?.property && failedScenario === search.scenario,
      ),
    )
    .sort((a, b) => (a.search?.scenario ?? 0) - (b.search?.scenario ?? 0));
  const plain = firsts.find(({ property }) => property === plainPropertyOf(property));
  if (plain?.search === undefined) return inReportOrder(firsts, properties);
  const end = plain.search.scenario;
  for (const property of properties.filter(({ runs }) => runs > 0)) {
    property.failedScenario = Math.min(end, property.failedScenario ?? end);
  }
  return inReportOrder(firsts.slice(0, firsts.indexOf(plain) + 1), properties);
}

/** The report of the whole run. Refuses a missing, repeated or foreign shard. */
export function mergeReports(files: ShardFile[]): Report {
  checkShards(files);
  const reports = files
    .map(({ report }) => report)
    .sort((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0));
  const [{ seed, soak, subjects: names }] = reports;
  const subjects = names.map((_, index) =>
    mergeSubject(reports.map((report) => report.subjects[index])),
  );
  const failures = subjects.flatMap(({ name, properties }) => {
    const own = reports
      .flatMap((report) => report.failures)
      .filter(({ subject }) => subject === name);
    const searched = own.filter(({ search }) => search);
    const found = soak ? distinct(searched) : firstFailures(searched, properties);
    return [...own.filter(({ search }) => !search), ...found];
  });
  return settle({
    seed,
    subjects,
    failures,
    soak,
    interrupted: reports.some(({ interrupted }) => interrupted) || undefined,
    durationMs: Math.max(...reports.map(({ durationMs }) => durationMs)),
  });
}
