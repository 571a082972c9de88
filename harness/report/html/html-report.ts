import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Film } from '../../diagnose/film.js';
import type { Report, ReportedFailure } from '../../run/report-schema.js';
import { factsOf } from '../checks-of.js';
import { element } from './element.js';
import { failureSection } from './failure-section.js';
import { STYLES } from './styles.js';
import { subjectSection } from './subject-section.js';

const FAILURES_MAX = 100;
const BADGES = { pass: 'passed', fail: 'failed', inconclusive: 'skipped' };

/** In a checkout, esbuild finds main.ts under this name. */
const SCRIPT_ENTRY = fileURLToPath(new URL('./player/main.js', import.meta.url));

async function bundleScript(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [SCRIPT_ENTRY],
    bundle: true,
    minify: true,
    write: false,
    // The settings of the project that has installed lockcheck are not for this script.
    tsconfigRaw: {},
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

const verbatim = (tag: string, __html: string) => h(tag, { dangerouslySetInnerHTML: { __html } });

function head({ verdict, subjects }: Report, script: string) {
  const digest = createHash('sha256').update(script).digest('base64');
  // The browser itself then refuses any request, and any script but this one.
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${digest}'`;
  return element(
    'head',
    '',
    h('meta', { charset: 'utf-8' }),
    h('meta', { 'http-equiv': 'Content-Security-Policy', content: policy }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('link', { rel: 'icon', href: 'data:,' }),
    element('title', '', `${verdict}: lockcheck ${subjects.map(({ name }) => name).join(', ')}`),
    verbatim('style', STYLES),
  );
}

/**
 * A report as one page that needs no other file. All but the slider and the folds work without scripts.
 *
 * @param films A failure that has none gets its explanation alone.
 */
export async function htmlReport(
  report: Report,
  films: ReadonlyMap<ReportedFailure, Film>,
): Promise<string> {
  const { verdict, failures, subjects, inconclusive } = report;
  const script = await bundleScript();
  const body = element(
    'body',
    '',
    element(
      'header',
      '',
      element('h1', '', 'lockcheck ', element('span', `badge ${BADGES[verdict]}`, verdict)),
      element('p', '', factsOf(report)),
    ),
    inconclusive.map((reason) => element('p', 'note', reason)),
    failures.slice(0, FAILURES_MAX).map((failure) => failureSection(failure, films.get(failure))),
    failures.length > FAILURES_MAX &&
      element('p', 'note', `${failures.length - FAILURES_MAX} more failures are left out.`),
    subjects.map((subject) => subjectSection(report, subject)),
    verbatim('script', script),
  );
  return `<!doctype html>\n${renderToString(element('html', { lang: 'en' }, head(report, script), body))}\n`;
}
