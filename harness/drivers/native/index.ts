// The entry point `lockcheck/native`.
export type { NativeBuild } from './build-cache.js';
export { type NativeSimulation, nativeSimulation } from './native-simulation.js';
export type { NativeProgram } from './program-pool.js';
