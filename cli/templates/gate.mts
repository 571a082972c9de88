import { describeSubject } from 'lockcheck/vitest';

// One test for each property, and one for each case that has been saved in corpus/.
describeSubject(new URL('./subject.ts', import.meta.url), { seed: 1 });
