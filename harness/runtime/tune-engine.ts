import { setFlagsFromString } from 'node:v8';

/**
 * Suits V8 to a process that lives for seconds beside many others. Neither flag changes a result.
 * Call it after imports: once a flag is changed, Node compiles its own modules afresh.
 */
export function tuneEngine(): void {
  if (process.versions.bun) return;
  // At the default of 920, a peer can spend nearly half of its time compiling.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // By default the heap may grow to four times what is live.
  setFlagsFromString('--heap-growing-percent=50');
}
