// What becomes of a change to each of the fields that the engine's rules single out.
import { describe, expect, test } from 'vitest';
import { FieldAudit } from '../../ecs/field-audit.js';
import * as ecs from '../../ecs/index.js';
import { MODES } from '../core/modes.js';
import { HOSTS, layoutNamed, listing, OBSTACLES, worldWith } from './testing/blank-world.js';

const onEach = (kinds, ...fields) =>
  Object.entries(kinds).flatMap(([kind, own]) =>
    fields.map((one) => `${kind} ${one.replace('*', own)}`),
  );

/** Changes `kind Fragment.Field`, and says what became of the change. */
function fateOf(where) {
  const [kindName, name] = where.split(' ');
  const { world, layout, entity } = worldWith(kindName, name.split('.')[0]);
  const slot = layout.slots.find((one) => one.name === name);
  const hashes = () => Object.values(MODES).map((profile) => ecs.hashWorld(world, profile));
  const look = () =>
    JSON.stringify(
      slot.leaves.map(
        ({ word, width }) => world.findAny(1)[width][width === 'f64' ? word / 2 : word],
      ),
    );
  const before = hashes();
  slot.vary(entity, 0);
  const [full, specified, fx] = hashes().map((hash, index) => hash !== before[index]);
  const changed = look();
  const isReported = new FieldAudit().run(world).length > 0;
  ecs.restoreSnapshot(world, ecs.takeSnapshot(world, MODES.specified), MODES.specified);
  const saved = look() === changed;
  world.dispose();
  if (!saved && full) return 'lost';
  if (!saved) return isReported ? 'template' : 'local';
  if (specified) return 'always hashed';
  if (fx) return 'hashed with bEnableFxHash';
  return full ? 'saved' : 'presentation';
}

const of = (kind, ...fields) => fields.map((field) => `${kind} ${field}`);
const members = (kind, fragment) =>
  layoutNamed(kind)
    .slots.filter(({ name }) => name.startsWith(`${fragment}.`))
    .map(({ name }) => `${kind} ${name}`);
const whole = (kind, ...fragments) => fragments.flatMap((fragment) => members(kind, fragment));
const switches = listing.fields.filter(({ path }) => /^agents.*\.bEnable$/.test(path));

describe.each(
  Object.entries({
    saved: {
      'every switch of an agent': of(
        'agents',
        ...switches.map(({ name }) => name),
        'FAvoidance.bUseTrafficRules',
      ),
      'origins, command centres and queries that change at run time': of(
        'agents',
        'FPatrol.Origin',
        'FReinforce.CommandCenter',
        'FTrace.Query',
        'FGather.LootQuery',
      ),
      'the soft reference to a flow field': of('agents', 'FNavigation.FlowFieldToUse'),
      "health, team and a projectile's position, which are blind spots": [
        ...of('agents', 'FHealth.Current', 'FTeam.index', 'Hidden'),
        'projectiles FLocating.Location',
      ],
      "a debuff's victim": of(
        'debuffs',
        'FSlowDebuff.SlowTarget',
        'FTemporalDmgDebuff.TemporalDmgTarget',
      ),
      'the rows that an effect borrows from agents': whole('effects', 'FSubType'),
      "an effect's soft asset paths": of(
        'fxHosts',
        'FFxConfig_Final.SoftNiagaraAsset',
        'FFxConfig_Final.SoftCascadeAsset',
      ),
      'whichever damage and debuff variants a projectile has': whole(
        'projectiles',
        ...['Point', 'Radial', 'Beam'].flatMap((shape) => [`FDamage_${shape}`, `FDebuff_${shape}`]),
      ),
      "a projectile's query, ignore list and pool asset": of(
        'projectiles',
        'FProjectileParams.Query',
        'FProjectileParamsRT.IgnoreEntities',
        'FProjectileParamsRT.PoolDataAsset',
      ),
      'the velocities that hierarchies read from projectiles and loot': [
        ...whole('projectiles', 'FProjectileVisualizing'),
        ...whole('loot', 'FLootVisualizing'),
      ],
      'birth and start times': [
        ...of(
          'projectiles',
          'FProjectileMoving_Interped.BirthTime',
          'FProjectileMoving_Ballistic.BirthTime',
        ),
        ...of(
          'loot',
          'FLootMoving_Ballistic.BirthTime',
          'FLootMoving_Interped_Spawn.StartTime',
          'FLootMoving_Interped_Gather.StartTime',
        ),
      ],
      "a host's asset, as a soft path and as a hard cache": [
        ...of(
          'actorHosts',
          'FActorSpawnConfig_Final.SoftActorClass',
          'FActorSpawnConfig_Final.ActorClass',
        ),
        ...of('soundHosts', 'FSoundConfig_Final.SoftSound', 'FSoundConfig_Final.Sound'),
      ],
    },
    'always hashed': {
      'the life cycle of a move': of(
        'agents',
        ...[
          'MoveState',
          'AverageSpeed',
          'ActiveMoveToTaskID',
          'bMoveToLocked',
          'bMoveToSuspended',
          'bCachedHitGround',
        ].map((field) => `FMoving.${field}`),
      ),
      "a target's last known place, apart from the target": of(
        'agents',
        'FTracing.LastKnownTargetLocation',
        'FTracing.TraceResult',
      ),
      behaviour: [
        ...whole('agents', 'FBehaving', 'FAttacking', 'FReturning'),
        'agents FAnimating.SelectedAttackAnimIndex',
      ],
      'the three life-cycle tags': of('agents', 'FAppearingTag', 'FDyingTag', 'FDestroyingTag'),
      "the row of a debuff's own kind": of(
        'debuffs',
        'FSlowDebuff.SlowStrength',
        'FTemporalDmgDebuff.RemainingTemporalDmg',
      ),
    },
    'hashed with bEnableFxHash': {
      "each host's pool state, hierarchy and stream": onEach(
        HOSTS,
        '*.bIsPooled',
        '*.PoolCountdown',
        'FHostHierarchy.ParentHost',
        'FDeterminism.RandomStream',
      ),
      "an effect's own transform and stream": of(
        'effects',
        'FFxVisualizing.RelativeTransform',
        'FDeterminism.RandomStream',
      ),
      "a projectile's common rows, its movement variant and its tags": of(
        'projectiles',
        'FProjectileParams.Health',
        'FProjectileParamsRT.PoolCountdown',
        'FProjectileMoving_Interped.ToPoint',
        'FProjectileMoving_Ballistic.InitialVelocity',
        'FProjectileMoving_Tracking.CurrentSpeed',
        'FDyingTag',
      ),
      "loot's gathering row and its movement variant": of(
        'loot',
        'FLootParamsRT.PoolCountdown',
        'FLootMoving_Interped_Gather.LerpProgress',
        'FLootMoving_Ballistic.Velocity',
        'FLootMoving_Interped_Spawn.LerpProgress',
      ),
      "an obstacle's unhashed flags, which share a byte with the hashed ones": onEach(
        OBSTACLES,
        '*.bStatic',
        '*.bOverrideSpeedLimit',
        '*.bForceHybridFF',
      ),
      "each obstacle's flags, place, turn, net id and stream": [
        ...onEach(
          OBSTACLES,
          '*.bActivated',
          'FLocating.Location',
          'FRotating.RotationQuat',
          'FObstacleNetBinding.LockstepNetID',
          'FDeterminism.RandomStream',
        ),
        'capsuleObstacles FCollider.Radius',
      ],
    },
    presentation: {
      'what frames interpolate for an effect': members('effects', 'FFxVisualizing').filter((one) =>
        /\.(Cached|ParentGT|ParentVel)/.test(one),
      ),
    },
    template: {
      "an agent's type, network key and fixed settings": whole(
        'agents',
        'FMainType',
        'FNetworking',
        'FCollider',
        'FBehavior',
        'FHit',
        'FVisualize',
        'FTextPop',
      ),
      "a projectile's fixed settings": whole(
        'projectiles',
        'FProjectileMove_Ballistic',
        'FProjectileMove_Tracking',
        'FProjectileSpawn',
      ),
    },
    local: {
      "an agent's debug display, events of one tick and drawn pose": whole(
        'agents',
        'FAgentDebug',
        'FAgentEventRT',
        'FVisualizing',
      ),
      selection: [...whole('agents', 'FBeingSelect'), ...of('agents', 'Selected', 'BeingSelect')],
      "an effect's renderer and instance": of(
        'effects',
        'FFxVisualizing.InstanceId',
        'FFxVisualizing.RendererActor',
      ),
      "a projectile's event receivers and asset cache": [
        ...whole('projectiles', 'FProjectileEventRT'),
        'projectiles FProjectileEvent.EventReceiveSoftActor',
        'projectileHosts FProjectileConfig_Final.ProjectileConfigDataAssetPtr',
      ],
      "loot's grid data": whole('loot', 'FLootGridData'),
      "a hierarchy's flag for one tick": onEach(HOSTS, 'FHostHierarchy.bResolvedThisTick'),
      "an obstacle's component, registration mark and second static flag": onEach(
        {
          boxObstacles: 'FBoxObstacle',
          capsuleObstacles: 'FCapsuleObstacle',
          splineObstacles: 'FSplineObstacle',
        },
        '*.BoundComponent',
        '*.bRegistered',
        '*.bStatic',
      ),
      "an obstacle's place in one grid cell": onEach(OBSTACLES, '*.RelativeLocation'),
    },
  }),
)('%s:', (fate, cases) => {
  test.each(Object.entries(cases))('%s', (_, fields) => {
    expect(fields.length).toBeGreaterThan(0);
    expect(
      fields.filter((field) => fateOf(field) !== fate).map((field) => [field, fateOf(field)]),
    ).toEqual([]);
  });
});
