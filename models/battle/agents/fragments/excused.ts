import { defineFragment, float, initially, int, vector } from '../../../ecs/index.js';

export const FMainType = defineFragment('FMainType', {
  template: true,
  fields: { Index: int },
});

export const FNetworking = defineFragment('FNetworking', {
  template: true,
  fields: { Key: int },
});

export const FBehavior = defineFragment('FBehavior', {
  template: true,
  fields: { LeashRadius: initially(float, 10) },
});

export const FHit = defineFragment('FHit', {
  template: true,
  fields: { GlowSeconds: initially(float, 0.2), FlinchSeconds: initially(float, 0.3) },
});

export const FVisualize = defineFragment('FVisualize', {
  template: true,
  fields: { SmoothingPerSecond: initially(float, 12) },
});

export const FTextPop = defineFragment('FTextPop', {
  template: true,
  fields: { Seconds: initially(float, 1) },
});

export const FAgentEventRT = defineFragment('FAgentEventRT', {
  excused: 'its events last for one tick',
  fields: { Events: int },
});

export const FBeingSelect = defineFragment('FBeingSelect', {
  excused: 'each peer shows its own selection',
  fields: { Highlight: float },
});

export const FVisualizing = defineFragment('FVisualizing', {
  excused: 'drawn anew on each frame',
  fields: { Location: vector, TextPopTimeLeft: float },
});

export const FAgentDebug = defineFragment('FAgentDebug', {
  excused: 'for the debug display only',
  fields: { PreviewGoal: vector },
});
