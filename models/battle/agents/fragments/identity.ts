import {
  bool,
  defineFragment,
  enumeration,
  float,
  handle,
  hashed,
  initially,
  int,
  randomStream,
  text,
} from '../../../ecs/index.js';
import { PLAYER_NAMES } from '../vocabulary.js';

const controlMode = enumeration(['ai', 'player']);

export const FSubType = defineFragment('FSubType', { fields: { Index: int, PreviousIndex: int } });

export const FTeam = defineFragment('FTeam', { fields: { index: int, PreviousIndex: int } });

export const FDeterminism = defineFragment('FDeterminism', {
  fields: { UniqueID: hashed(int), RandomStream: hashed(randomStream) },
});

export const FAgentController = defineFragment('FAgentController', {
  fields: {
    ControlMode: controlMode,
    OwningPlayerSlot: int,
    LockstepNetID: int,
  },
});

export const FAgentControlling = defineFragment('FAgentControlling', {
  fields: { PreviousControlMode: controlMode },
});

export const FStatistics = defineFragment('FStatistics', {
  fields: {
    bEnable: initially(bool, true),
    CreditToEntity: handle,
    TotalDamage: float,
    TotalKills: int,
    TotalScore: int,
    TotalTime: float,
    SelfScore: int,
    PlayerID: int,
    PlayerName: text(PLAYER_NAMES),
  },
});

export const FSelect = defineFragment('FSelect', { fields: { bEnable: initially(bool, true) } });

export const FAgentEvent = defineFragment('FAgentEvent', {
  fields: { bEnable: initially(bool, true) },
});
