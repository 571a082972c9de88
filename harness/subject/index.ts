// All of the harness that a subject may import.
export type { Difference } from '../environment/differences.js';
export type { FloatArithmetic, FloatMode, FloatUnit } from '../environment/fp/float-unit.js';
export type { Match, Observation, Peers, Player, Property, Violation } from '../match/property.js';
export type { Scenario } from '../scenario/scenario.js';
export { fresh, ref } from './labels.js';
export type { FieldSurvey, RegistryListing } from './registry.js';
export type { Command, Peer, Simulation } from './simulation.js';
export { type CommandOf, defineSubject, type Subject } from './subject.js';
