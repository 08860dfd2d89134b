// 200 characters in a maze, on one engine's own controller. A second argument is a number of threads for clatter.
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { distance, times, type Vector } from '../scenes/math.js';
import { CHARACTER, groundAt, HALF_WIDTH, headingOf, maze, starts, WALKING_SPEED } from '../scenes/maze.js';
import { GRAVITY } from '../scenes/parts.js';

export interface CharactersResult {
  /** Milliseconds for all the moves and the world's step. */
  mean: number;
  /** The mean speed that they made, in m/s. */
  speed: number;
  /** How many ended under the ground or outside the walls. */
  lost: number;
}

interface Crowd {
  /** Asks one to walk at a level velocity for the next step. */
  walk(character: number, x: number, z: number): void;
  step(): void;
  feet(character: number): Vector;
}

const [WARM_UP, STEPS, TIMESTEP] = [300, 600, 1 / 60];
const { height, radius, stepHeight, maxSlope } = CHARACTER;
const [engine, threads] = process.argv.slice(2);

const engines: Record<string, () => Promise<Crowd>> = {
  async clatter() {
    if (threads) await (await import('clatter/threads')).initThreads({ count: Number(threads) });
    const { CharacterController } = await import('clatter/game');
    const { world } = (await import('../engines/clatter.js')).assemble(maze());
    const all = starts.map(([x, y, z]) => world.use(new CharacterController({ ...CHARACTER, position: { x, y, z } })));
    return {
      walk: (character, x, z) => all[character].walk({ x, y: 0, z }),
      step: () => world.fixedStep(),
      feet: (character) => all[character].position.toArray(),
    };
  },

  async rapier() {
    const Rapier = (await import('@dimforge/rapier3d-simd-compat')).default;
    const { world } = await (await import('../engines/rapier.js')).assemble(maze());
    const controller = world.createCharacterController(0.01);
    controller.enableAutostep(stepHeight, 0.1, false);
    controller.enableSnapToGround(stepHeight);
    controller.setMaxSlopeClimbAngle(maxSlope);
    const all = starts.map(([x, y, z]) => {
      const body = world.createRigidBody(
        Rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(x, y + height / 2, z),
      );
      return {
        body,
        fall: 0,
        collider: world.createCollider(Rapier.ColliderDesc.capsule(height / 2 - radius, radius), body),
      };
    });
    return {
      walk(character, x, z) {
        const own = all[character];
        own.fall -= GRAVITY * TIMESTEP;
        controller.computeColliderMovement(own.collider, { x: x * TIMESTEP, y: own.fall * TIMESTEP, z: z * TIMESTEP });
        if (controller.computedGrounded()) own.fall = 0;
        const [from, move] = [own.body.translation(), controller.computedMovement()];
        own.body.setNextKinematicTranslation({ x: from.x + move.x, y: from.y + move.y, z: from.z + move.z });
      },
      step: () => world.step(),
      feet(character) {
        const { x, y, z } = all[character].body.translation();
        return [x, y - height / 2, z];
      },
    };
  },

  // These pass through each other, as they do by default, which is less work than the others have.
  async jolt() {
    const { assemble, J, MOVING_LAYER } = await import('../engines/jolt.js');
    const { jolt, system } = assemble(maze());
    const settings = new J.CharacterVirtualSettings();
    settings.mShape = new J.CapsuleShape(height / 2 - radius, radius);
    settings.mShapeOffset = new J.Vec3(0, height / 2, 0);
    settings.mMaxSlopeAngle = maxSlope;
    settings.mSupportingVolume = new J.Plane(new J.Vec3(0, 1, 0), -radius);
    const update = new J.ExtendedUpdateSettings();
    update.mWalkStairsStepUp = new J.Vec3(0, stepHeight, 0);
    update.mStickToFloorStepDown = new J.Vec3(0, -stepHeight, 0);
    const filters = [
      new J.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), MOVING_LAYER),
      new J.DefaultObjectLayerFilter(jolt.GetObjectLayerPairFilter(), MOVING_LAYER),
      new J.BodyFilter(),
      new J.ShapeFilter(),
      jolt.GetTempAllocator(),
    ] as const;
    const all = starts.map(
      (feet) => new J.CharacterVirtual(settings, new J.RVec3(...feet), new J.Quat(0, 0, 0, 1), system),
    );
    const [velocity, gravity] = [new J.Vec3(), new J.Vec3(0, -GRAVITY, 0)];
    return {
      walk(character, x, z) {
        const own = all[character];
        const fall = own.GetGroundState() === J.EGroundState_OnGround ? 0 : own.GetLinearVelocity().GetY();
        velocity.Set(x, fall - GRAVITY * TIMESTEP, z);
        own.SetLinearVelocity(velocity);
        own.ExtendedUpdate(TIMESTEP, gravity, update, ...filters);
      },
      step: () => jolt.Step(TIMESTEP, 1),
      feet(character) {
        const feet = all[character].GetPosition();
        return [feet.GetX(), feet.GetY(), feet.GetZ()];
      },
    };
  },
};

const crowd = await engines[engine]();
const everyone = () => times(starts.length, (character) => crowd.feet(character));
let [time, travel, feet] = [0, 0, starts];
for (let step = -WARM_UP; step < STEPS; step++) {
  const taken = timeOf(() => {
    for (let character = 0; character < starts.length; character++) {
      const heading = headingOf(character, step + WARM_UP);
      crowd.walk(character, WALKING_SPEED * Math.cos(heading), WALKING_SPEED * Math.sin(heading));
    }
    crowd.step();
  });
  const before = feet;
  feet = everyone();
  if (step < 0) continue;
  time += taken;
  travel += feet.reduce((sum, now, character) => sum + distance(now, before[character]), 0);
}
const isLost = ([x, y, z]: Vector) => y < groundAt(x, z) - 0.2 || Math.max(Math.abs(x), Math.abs(z)) > HALF_WIDTH;
report<CharactersResult>({
  mean: time / STEPS,
  speed: travel / (starts.length * STEPS * TIMESTEP),
  lost: feet.filter(isLost).length,
});
