// A new user's first steps, typed into the system's own shell. Run it in an empty project that has
// lockcheck and fast-check installed. It needs only Node, so that it runs on any system.
//   node first-desyncs.mjs [PROGRAM]
// PROGRAM is a build of printing-game.cpp. Without it, lockcheck compiles that with `c++`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const OPTIONS = '--seed 1 --runs 10 --explore 0 --workers 1 --timeout 120s';

function type(line, expectedStatus) {
  console.log(`> ${line}`);
  const { status, stdout, stderr } = spawnSync(line, { shell: true, encoding: 'utf8' });
  const output = stdout + stderr;
  assert.equal(status, expectedStatus, output);
  assert.ok(!output.includes('\u001b'), `Redirected output has colour codes:\n${output}`);
  return output;
}

function change(path, from, to) {
  const text = readFileSync(path, 'utf8');
  assert.ok(text.includes(from), `${path} has no ${from}`);
  writeFileSync(path, text.replace(from, to));
}

/** Finds the planted desync, and types the line that the report gives to replay it. */
function findAndReplay(subject, options, ...patterns) {
  const report = type(`npx lockcheck run ${subject} ${OPTIONS} --corpus "my cases" ${options}`, 1);
  const replay = /^ +replay +(.*)/m.exec(report)[1];
  const again = type(replay, 1);
  for (const pattern of patterns) for (const text of [report, again]) assert.match(text, pattern);
  return replay;
}

function inTypeScript() {
  const game = 'determinism/game.ts';
  type('npx lockcheck init', 0);
  assert.match(type(`npx lockcheck run determinism/subject.ts ${OPTIONS}`, 0), /^PASS/m);
  change(game, 'roll(world) * 30', 'Math.random() * 30');
  const site = /call site +determinism\/game\.ts:\d+/;
  const replay = findAndReplay('determinism/subject.ts', '', /differences +random$/m, site);
  change(game, 'Math.random() * 30', 'roll(world) * 30');
  type(replay, 0);
}

function inCpp(built) {
  type('npx lockcheck init --native native', 0);
  const sources = [fileURLToPath(new URL('printing-game.cpp', import.meta.url))];
  const program = built ?? { sources, flags: ['-ffp-contract=off', '-Inative/determinism'] };
  const subject = 'native/printing.ts';
  writeFileSync(
    subject,
    `import { defineSubject } from 'lockcheck';
    import { nativeSimulation } from 'lockcheck/native';
    import starter from './determinism/subject.js';
    export default defineSubject({
      name: 'printing',
      commands: starter.commands,
      defects: { bug: 'An attack hits harder on the second peer.' },
      create: (peer) => nativeSimulation(peer, { program: ${JSON.stringify(program)} }),
    });`,
  );
  assert.match(type(`npx lockcheck run ${subject} ${OPTIONS}`, 0), /^PASS/m);
  findAndReplay(subject, '--defect bug', /path +units\.unit#1\.health/, /system +apply:attack/);
}

inTypeScript();
inCpp(process.argv[2]);
console.log(`All held on ${process.platform}.`);
