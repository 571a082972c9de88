import { describe } from 'vitest';
import { describeDependencies } from './testing/describe-dependencies.js';

describe.each(['bun', 'node24'])('on %s', describeDependencies);
