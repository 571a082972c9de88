import { describe } from 'vitest';
import { describeShims } from './testing/describe-shims.js';

describe.each(['bun', 'node24'])('on %s', describeShims);
