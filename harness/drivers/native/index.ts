// The entry point `lockcheck/native`.
export { nativeSimulation } from './native-simulation.js';
export type { NativeProgram } from './program-pool.js';
