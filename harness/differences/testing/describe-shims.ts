import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { PROCESS_DIFFERENCES } from '../../contract/differences.js';
import { bundleSubject } from '../../load/bundle-subject.js';
import { locateCallSite } from '../../load/source-maps.js';
import { type ProbeRequest, runProbes, scratchFolder, valuesOf } from './run-probes.js';

const PROBES = fileURLToPath(new URL('../fixtures/built-ins.js', import.meta.url));
const MORE_PROBES = PROBES.replace(/built-ins\.js$/, 'machine.js');

function placeOf(name: string) {
  const places = [PROBES, MORE_PROBES].map((file) => {
    const lines = readFileSync(file, 'utf8').split('\n');
    return { file, line: lines.findIndex((line) => line.includes(`'${name}':`)) + 1 };
  });
  return places.find(({ line }) => line > 0) ?? places[0];
}

const builtInsBundle = await bundleSubject(PROBES, scratchFolder);

const samplesBundle = await bundleSubject(
  fileURLToPath(new URL('../fixtures/samples.js', import.meta.url)),
  scratchFolder,
);

export async function runSamples(
  options: Partial<ProbeRequest> = {},
  engine = process.execPath,
): Promise<Record<string, unknown>> {
  return valuesOf(await runProbes(engine, samplesBundle, options));
}

export const runBuiltIns = (options: Partial<ProbeRequest>) =>
  runProbes(process.execPath, builtInsBundle, options);

/** What the shims promise on every engine. */
export function describeShims(engine: string): void {
  describe('the first peer', async () => {
    const first = await runProbes(engine, builtInsBundle);
    const onNode = await runProbes(process.execPath, builtInsBundle);
    const names = Object.keys(first);

    it('runs every probe, and meets no difference', () => {
      expect(JSON.stringify(valuesOf(first))).not.toContain('threw');
      expect(Object.values(first).flatMap(({ effects }) => effects)).toEqual([]);
    });

    it('has the clocks and randomness of any other process on any engine', () => {
      for (const name of names.filter((name) => /^(random|clock) /.test(name))) {
        expect.soft(first[name].value, name).toEqual(onNode[name].value);
      }
    });

    it('keeps the orders that every machine keeps', () => {
      expect(valuesOf(first)).toMatchObject({
        'async-order files': [0, 1, 2],
        'async-order workers': [0, 1, 2],
        'same stream': [true, true],
        'same words of one worker': [1, 2, 3],
        'same guard on slow work': '7',
        'same order of timers and microtasks': [
          'microtask',
          'its microtask',
          'same delay',
          'later',
        ],
        'same waits': ['AbortError', 1060],
        'same folders before their files': true,
      });
    });

    describe.each(PROCESS_DIFFERENCES)('against a peer under %s', async (difference) => {
      const second = await runProbes(engine, builtInsBundle, { differences: [difference] });
      const affected = names.filter((name) => name.startsWith(`${difference} `));

      it('differs in those built-ins and no others', () => {
        const text = (value: unknown) => JSON.stringify(value);
        // The sort shim is the opposite of V8's order, which the first peer always has.
        const before = (name: string) =>
          (difference === 'sort' && affected.includes(name) ? onNode : first)[name];
        const differing = names.filter(
          (name) => text(before(name).value) !== text(second[name].value),
        );
        // Bun gives every NaN the same bits as it stores it.
        expect(differing).toEqual(engine === 'bun' && difference === 'nan-bits' ? [] : affected);
        expect(text(valuesOf(second))).not.toContain('threw');
      });

      it('learns of each use and its line', () => {
        for (const name of affected) {
          const { effects, callSites } = second[name];
          const { file, line } = placeOf(name);
          const places = callSites.map((site) => locateCallSite(site, builtInsBundle));
          expect.soft(effects, name).toEqual([difference]);
          expect.soft(places[0], name).toMatchObject({ difference, file });
          expect.soft(places[0]?.line, name).toBeOneOf([line, line + 1]);
        }
      });
    });
  });
}
