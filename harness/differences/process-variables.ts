export { processVariables } from './node-host.js';
