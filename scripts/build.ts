import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
chmodSync('dist/cli/main.js', 0o755);

// Node can `require` the ES modules, but TypeScript's node16 mode refuses to. It accepts the same
// declarations from a folder that calls itself CommonJS.
const COMMONJS_TYPES = 'dist/commonjs-types';
for (const path of readdirSync('dist', { recursive: true, encoding: 'utf8' })) {
  if (path.endsWith('.d.ts')) cpSync(join('dist', path), join(COMMONJS_TYPES, path));
}
writeFileSync(join(COMMONJS_TYPES, 'package.json'), '{ "type": "commonjs" }\n');

for (const folder of [
  'cli/templates',
  'harness/drivers/native/preload',
  'harness/drivers/native/linked',
]) {
  cpSync(folder, join('dist', folder), { recursive: true });
}
