import { herdOf } from './herd.js';

export default herdOf('bitecs-sorted', true);
