// The entry point `lockcheck/native`.

export { type NativeSimulation, nativeSimulation } from './native-simulation.js';
export type { NativeProgram } from './start-program.js';
export type { NativeBuild } from './toolchains.js';
