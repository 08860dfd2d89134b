// A seeded walk over the whole API, with some absurd numbers, and with calls made from inside callbacks.
import * as clatter from 'clatter';
import { TorusGeometry } from 'three';
import { expect, it } from 'vitest';
import { Random } from './random-shapes.js';
import { addFloor, makeWorld, run, vec } from './support.js';

const ABSURD = [0, NaN, Infinity, -1, 1e-30, 1e-6, 1e6, 1e9, -1e9, 1e38];
const TYPES = ['dynamic', 'dynamic', 'kinematic', 'static'];
const JOINTS = ['HingeJoint', 'SliderJoint', 'FixedJoint', 'ConeTwistJoint', 'WheelJoint', 'DistanceJoint'];

/** Things to do to a world. `interrupt` is called from the callbacks. */
function actionsOn(world, random, interrupt) {
  const everAdded = [addFloor(world)];
  const number = (low, high) => (random.below(40) ? random.between(low, high) : random.pick(ABSURD));
  const vector = (reach) => vec(number(-reach, reach), number(-reach, reach), number(-reach, reach));
  const flip = () => random.below(2) === 0;
  const body = () => random.pick(everAdded);
  const solid = () => random.collider(number(0.3, 1), { sensor: random.below(6) === 0, restitution: number(0, 1) });
  const row = () => [number(-1, 1), number(-1, 1)];
  const scenery = () =>
    flip()
      ? new clatter.MeshCollider({ geometry: new TorusGeometry(2, 0.5, 4, 6) })
      : new clatter.HeightfieldCollider({ heights: [row(), row()], cellSize: number(1, 5) });
  const add = (type, collider) => {
    const options = { type, colliders: [collider], position: vector(3), velocity: vector(9) };
    everAdded.push(world.addBody(new clatter.Body(options)));
  };
  const join = (Kind) => {
    const ends = { bodyA: body(), bodyB: flip() ? body() : undefined, breakForce: number(0, 1e6) };
    world.addJoint(new Kind({ ...ends, anchor: vector(3), axis: vector(1), motor: { targetVelocity: number(-5, 5) } }));
  };
  const filter = () => (interrupt(), flip());
  return [
    () => add(random.pick(TYPES), solid()),
    () => add('dynamic', solid()),
    () => add('static', scenery()),
    () => world.addBody(body()),
    () => world.removeBody(body()),
    () => join(clatter[random.pick(JOINTS)]),
    () => world.removeJoint(random.pick(world.joints)),
    () => body().setType(random.pick(TYPES)),
    () => (body().enabled = flip()),
    () => (body().locks = { linearX: flip(), angularY: flip(), angularZ: flip() }),
    () => body().sleep(),
    () => body().setPose(vector(3), random.rotation()),
    () => body().setMass(number(0.1, 100)),
    () => body().applyImpulse(vector(500), vector(3)),
    () => body().addCollider(solid()),
    () => body().addBehavior({ fixedUpdate: interrupt }),
    () => body().colliders[0].offset.copy(vector(1)),
    () => world.castRayAll(vector(3), vector(1), { filter }),
    () => world.castShape(random.shape(), vector(3), vector(1), { filter }),
    () => world.explode(vector(3), { radius: number(0, 4), impulsePerArea: number(0, 500), filter }),
  ];
}

it.each(['soft-step', 'xpbd'] as const)('under %s, no use traps, loses an event or spoils a body', (solver) => {
  for (let seed = 1; seed <= 25; seed++) {
    const world = makeWorld({ solver });
    const random = new Random(seed);
    const act = () => {
      try {
        random.pick(actions)();
      } catch (error) {
        if (!(error instanceof clatter.PhysicsError || error instanceof RangeError)) throw error;
      }
    };
    let isOver = false;
    const interrupt = () => void (!isOver && random.below(20) === 0 && act());
    const actions = actionsOn(world, random, interrupt);
    const sent = { contactBegin: 0, contactEnd: 0, sensorEnter: 0, sensorExit: 0 };
    for (const name in sent) world.on(name, () => (sent[name]++, interrupt()));

    run(world, 200, () => {
      act();
      const spoiled = world.bodies.filter(({ position, quaternion, velocity, angularVelocity }) =>
        [position, quaternion, velocity, angularVelocity].some((value) => !Number.isFinite(value.length())),
      );
      expect(spoiled, `seed ${seed}`).toHaveLength(0);
    });
    isOver = true;
    for (const body of world.bodies) world.removeBody(body);
    expect([sent.contactEnd, sent.sensorExit], `seed ${seed}`).toEqual([sent.contactBegin, sent.sensorEnter]);
  }
});
