// All of the harness that a subject may import.
export { DEFAULT_DIFFERENCES, type Difference } from './differences.js';
export type { FloatArithmetic, FloatMode, FloatUnit } from './float-unit.js';
export { fresh, ref } from './labels.js';
export type { Match, Observation, Peers, Player, Property, Violation } from './property.js';
export type { FieldSurvey, RegistryListing } from './registry.js';
export type { Scenario } from './scenario.js';
export type { NetworkFault, Session } from './session.js';
export type { Command, Message, Peer, Simulation } from './simulation.js';
export { type CommandOf, defineSubject, type Subject } from './subject.js';
