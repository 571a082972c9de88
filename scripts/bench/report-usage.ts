// Preloaded into a measured program. It writes what the program used to descriptor 3.
import { writeSync } from 'node:fs';
import { usageOfTree } from './process-tree.js';

process.on('exit', () => {
  const { cpuSeconds } = usageOfTree(process.pid);
  writeSync(3, JSON.stringify({ cpuSeconds, ownPeakBytes: process.resourceUsage().maxRSS * 1024 }));
});
