import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';

/** An actor or an audio component. */
export interface Prop {
  readonly handle: number;
  readonly asset: string;
  readonly location: Vector;
}

/** One peer's engine objects. None is saved: a frame makes again whatever it finds missing. */
class Stage {
  /** By the id of their host. */
  props = new Map<number, Prop>();
  private readonly named = new Map<string, number>();

  constructor(private lastHandle: number) {}

  /** Handles stand for addresses, which no two peers share. */
  newHandle(): number {
    return ++this.lastHandle;
  }

  /** The handle of an object that lasts all match, such as a renderer. */
  handleOf(name: string): number {
    const handle = this.named.get(name) ?? this.newHandle();
    this.named.set(name, handle);
    return handle;
  }
}

function buildStage({ peer }: Battle): Stage {
  return new Stage(peer.localPlayer << 20);
}

export function stageOf(battle: Battle): Stage {
  return battle.local(buildStage);
}
