import { describeSubject } from '../cli/vitest.js';

// A small budget, and every stored case. `npm run gate` searches with the full one.
describeSubject('battle', { runs: 20 });
describeSubject('terrain', { runs: 20 });
