import { type EnvironmentOptions, installEnvironment as install } from './environment.js';
import { nodeHost } from './node-host.js';

export type { Environment, EnvironmentOptions } from './environment.js';
export const installEnvironment = (options: EnvironmentOptions) => install(options, nodeHost());
