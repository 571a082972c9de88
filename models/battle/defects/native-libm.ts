import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { directionOf } from '../maths/trigonometry.js';

export const nativeLibm: Defect = {
  name: 'native-libm',
  description: "Steering calls the platform's sine and cosine",
  replaces: [
    replace(directionOf, () => ({ f64 }, yaw) => ({ x: f64.cos(yaw), y: f64.sin(yaw), z: 0 })),
  ],
};
