import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';

test("a user's own Chrome is looked for on Windows, and then Edge", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('LOCALAPPDATA', 'local').stubEnv('PROGRAMFILES(X86)', 'x86').resetModules();
  const { BROWSER_PROGRAMS } = await import('./browser.js');
  const wanted = [
    join('local', 'Google/Chrome/Application/chrome.exe'),
    join('x86', 'Microsoft/Edge/Application/msedge.exe'),
  ];
  expect(BROWSER_PROGRAMS.chromium.filter((path) => wanted.includes(path))).toEqual(wanted);
});

test('an old puppeteer-core is refused by its version, and a new one is not', async () => {
  const { checkLibraryVersion } = await import('./browser.js');
  expect(() => checkLibraryVersion('chromium', '23.11.1')).toThrow('this project has 23.11.1');
  expect(() => checkLibraryVersion('firefox', '24.9.0')).toThrow('24.43 or later');
  expect(() => checkLibraryVersion('chromium', '24.0.0')).not.toThrow();
  expect(() => checkLibraryVersion('firefox', '25.0.0')).not.toThrow();
});
