import XmlBuilder from 'fast-xml-builder';
import { plainText } from '../plumbing/text.js';
import type { Report } from '../run/report-schema.js';
import { type Check, checksOf, factsOf } from './checks-of.js';
import { describeFailure, failureHeadline } from './describe-failure.js';
import { reachLines, warningsOf } from './reach.js';

/** An element, as the builder takes it: `@` marks an attribute. */
type TestCase = Record<string, unknown>;

function testCaseOf(classname: string, { name, status, detail, failures }: Check): TestCase {
  const named = { '@classname': plainText(classname), '@name': plainText(name) };
  if (status === 'passed') return named;
  if (status === 'skipped' || status === 'stopped') {
    // JUnit has no other word for a test that did not get to its end.
    const message = status === 'stopped' ? `stopped: ${detail}` : detail;
    return { ...named, skipped: { '@message': plainText(message) } };
  }
  // Most readers show only a test's first failure element, so all go into one.
  const first = failures.at(0);
  const failure = {
    '@message': first ? failureHeadline(first) : plainText(detail),
    '@type': first?.kind,
    '#text': failures.map(describeFailure).join('\n\n'),
  };
  return { ...named, failure };
}

function countsOf(cases: TestCase[]) {
  return {
    '@tests': cases.length,
    '@failures': cases.filter(({ failure }) => failure).length,
    '@errors': cases.filter(({ error }) => error).length,
  };
}

/** JUnit has no word for inconclusive. An error keeps such a run from looking green. */
function inconclusiveCase({ inconclusive }: Report): TestCase {
  const reasons = inconclusive.map(plainText);
  return {
    '@classname': 'lockcheck',
    '@name': 'the run is conclusive',
    error: { '@message': reasons.join(' '), '@type': 'inconclusive', '#text': reasons.join('\n') },
  };
}

/** A suite for each subject, with a test case for each property and each stored case. */
export function junitXml(report: Report): string {
  const suites = report.subjects.map((subject) => {
    const { properties, cases } = checksOf(report, subject);
    const tests = [
      ...properties.map((check) => testCaseOf(`${subject.name}.properties`, check)),
      ...cases.map((check) => testCaseOf(`${subject.name}.cases`, check)),
    ];
    const verdict = `${report.verdict}: ${factsOf(report)}`;
    return {
      name: subject.name,
      tests,
      notes: [verdict, ...warningsOf(report, subject), ...reachLines(subject)],
    };
  });
  if (report.verdict === 'inconclusive') {
    suites.push({ name: 'lockcheck', tests: [inconclusiveCase(report)], notes: [] });
  }
  const seed = { property: { '@name': 'seed', '@value': report.seed } };
  const builder = new XmlBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: {
      '@name': 'lockcheck',
      ...countsOf(suites.flatMap(({ tests }) => tests)),
      '@time': (report.durationMs / 1000).toFixed(3),
      testsuite: suites.map(({ name, tests, notes }) => ({
        '@name': plainText(name),
        ...countsOf(tests),
        // The xUnit schema allows this on a suite, but not on the list of suites.
        '@skipped': tests.filter(({ skipped }) => skipped).length,
        properties: report.seed === null ? undefined : seed,
        testcase: tests,
        'system-out': notes.map(plainText).join('\n'),
      })),
    },
  });
}
