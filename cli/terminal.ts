import { plainText } from '../harness/plumbing/text.js';
import { describeFailure, failureHeadline } from '../harness/report/describe-failure.js';
import type { Progress } from '../harness/run/settings.js';
import { onFirstSignal } from './signals.js';

const REDRAW_MS = 100;
/** Each line of a log waits twice as long as the last, but CI servers end a job that is silent for ten minutes. */
const LOG_LINE_MS = { first: 30_000, most: 240_000 };

interface Terminal {
  progress: Progress;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
}

/**
 * Runs a command with progress on standard error: one live line on a terminal, and plain lines
 * in a log. The first Ctrl-C asks the command to finish with what it has, and the second ends it.
 */
export async function inTerminal<Result>(
  work: (terminal: Terminal) => Promise<Result>,
): Promise<Result> {
  const liveLine =
    process.stderr.isTTY && !process.env.CI
      ? (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  let shownMs = performance.now();
  let logLineMs = LOG_LINE_MS.first;
  const progress: Progress = {
    status(text) {
      if (performance.now() - shownMs < (liveLine ? REDRAW_MS : logLineMs)) return;
      logLineMs = Math.min(2 * logLineMs, LOG_LINE_MS.most);
      shownMs = performance.now();
      (liveLine ?? console.error)(plainText(text));
    },
    note(text) {
      liveLine?.clear();
      console.error(plainText(text));
    },
    explained(failure) {
      liveLine?.clear();
      console.error(
        `${describeFailure(failure)}\nThis case is now being shrunk. Ctrl-C keeps the best so far.`,
      );
    },
    found(failure) {
      progress.note(`${failureHeadline(failure)}${failure.case ? `: ${failure.case}` : ''}`);
    },
  };

  const controller = new AbortController();
  onFirstSignal(() => {
    progress.note('Interrupted: saving the best case so far. Press Ctrl-C again to quit at once.');
    controller.abort();
  });
  try {
    return await work({ progress, signal: controller.signal });
  } finally {
    liveLine?.clear();
    onFirstSignal(undefined);
  }
}
