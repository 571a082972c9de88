export type { EnvironmentSettings } from '../contract/differences.js';
export { settingsForBatch } from './table.js';
