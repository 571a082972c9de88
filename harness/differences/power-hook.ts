export { POWER_HOOK } from './libm.js';
