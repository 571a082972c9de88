import {
  defineFragment,
  float,
  hashed,
  initially,
  quaternion,
  vector,
} from '../../../ecs/index.js';
import { FORWARD, ONE } from '../../maths/vectors.js';

export const FLocating = defineFragment('FLocating', {
  fields: {
    Location: hashed(vector),
    PreLocation: vector,
    InitialLocation: vector,
  },
});

export const FRotating = defineFragment('FRotating', {
  fields: {
    Rotation: vector,
    Direction: initially(vector, FORWARD),
    RotationQuat: hashed(quaternion),
    DesiredRotationQuat: quaternion,
  },
});

export const FScaling = defineFragment('FScaling', {
  fields: { Scale: hashed(initially(float, 1)), JiggleMultiplier: initially(vector, ONE) },
});

export const FCollider = defineFragment('FCollider', {
  group: 'obstacleCapsule',
  fields: { Radius: hashed(initially(float, 0.5)), Height: hashed(initially(float, 1.8)) },
});
