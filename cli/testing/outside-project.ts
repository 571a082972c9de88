import { exec } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { Project } from './project.js';

/** What npm, vitest and CI tell this process must not reach a user's commands. */
const OWN_VARIABLE = /^(npm_|VITEST|GITHUB_|GIT_|NODE_PATH$|FORCE_COLOR$)/;

/** A user's folder with a shell, in which lockcheck is installed as a package. */
export class OutsideProject extends Project {
  private readonly variables: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_VARIABLE.test(name))),
    PATH: process.env.PATH?.split(delimiter)
      .filter((folder) => !folder.endsWith('node_modules/.bin'))
      .join(delimiter),
    NO_COLOR: '1',
    npm_config_prefer_offline: 'true',
    npm_config_yes: 'false',
  };

  /** Makes this program the `node` that npm, npx and lockcheck run on. */
  useNode(program: string): void {
    mkdirSync(this.path('.node'));
    symlinkSync(which.sync(program), this.path('.node/node'));
    this.variables.PATH = `${this.path('.node')}${delimiter}${this.variables.PATH}`;
  }

  /** Runs a shell line, expects this exit status of it, and gives all that it printed. */
  async shell(line: string, status = 0): Promise<string> {
    const ended = await new Promise<{ status: unknown; output: string }>((resolve) =>
      exec(line, { cwd: this.folder, env: this.variables }, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, output: stdout + stderr }),
      ),
    );
    expect(ended.status, `${line}\n${ended.output}`).toBe(status);
    return ended.output;
  }
}
