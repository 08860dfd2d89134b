import { Body, BoxCollider, CapsuleCollider, ConeCollider, ConvexCollider, CylinderCollider } from 'clatter';
import { shapeDistance, SphereCollider, type Collider } from 'clatter';
import { Buoyancy, Ragdoll } from 'clatter/game';
import { IcosahedronGeometry } from 'three';
import { expect, test } from 'vitest';
import { random } from '../api/props.js';
import { expectNear, makeWorld, run, turn, vec } from '../api/support.js';
import { FIGURE, rig } from './rigs.js';

/** The share of the bodies' volume that is below y = 0, by random points. */
function wetShare(bodies: readonly Body[]) {
  const next = random(1);
  const probe = new SphereCollider({ radius: 1e-5 });
  let [wet, all] = [0, 0];
  for (const body of bodies) {
    const { min, max } = body.getBounds();
    const placed = { shape: body.colliders[0], position: body.position, quaternion: body.quaternion };
    const points = Array.from({ length: 20_000 / Math.sqrt(bodies.length) }, () =>
      vec(next(), next(), next()).multiply(max.clone().sub(min)).add(min),
    ).filter((position) => shapeDistance({ shape: probe, position }, placed).distance <= 0);
    wet += (body.mass * points.filter(({ y }) => y < 0).length) / points.length;
    all += body.mass;
  }
  return wet / all;
}

const askew = { offset: vec(1, 2, 3), rotation: turn(vec(1, 2, 3), 1) };

test.each<[string, Collider]>([
  ['box', new BoxCollider({ size: vec(2, 0.4, 3), ...askew })],
  ['sphere', new SphereCollider({ radius: 0.5 })],
  ['capsule', new CapsuleCollider({ radius: 0.3, length: 1, ...askew })],
  ['cylinder', new CylinderCollider({ radius: 1, height: 0.5, ...askew })],
  ['cone', new ConeCollider({ radius: 0.6, height: 1, ...askew })],
  ['hull', ConvexCollider.fromGeometry(new IcosahedronGeometry().scale(1, 0.4, 2), askew)],
])('a %s with no voxels displaces its weight', (_, collider) => {
  for (const density of [200, 500, 850]) {
    const world = makeWorld();
    const body = world.addBody(new Body({ colliders: [collider], density }));
    body.addBehavior(new Buoyancy({ byColliders: true }));
    run(world, 1200);
    expectNear(wetShare([body]), density / 1000, 0.025);
  }
});

test('lift follows colliders as they are added and edited, and sensors have none', () => {
  const world = makeWorld();
  const size = vec(2, 0.5, 2);
  const body = world.addBody(new Body({ colliders: [new BoxCollider({ size })], mass: 1000 }));
  body.addBehavior(new Buoyancy({ byColliders: true }));
  body.locks = { angularX: true, angularZ: true };
  const settlesAt = (y: number) => (run(world, 900), expectNear(body.position.y, y, 0.005));
  settlesAt(0);
  const float = body.addCollider(new BoxCollider({ size, offset: vec(2) }));
  settlesAt(0.125);
  float.offset.y = -1;
  settlesAt(1);
  float.sensor = true;
  settlesAt(0);
});

const volumeOf = ({ bodies }: Ragdoll) =>
  bodies.reduce((sum, { colliders }) => sum + colliders[0].massProperties({ density: 1 }).mass, 0);

const MAKERS = {
  humanoid: (mass?: number) => new Ragdoll({ mass }),
  model: (mass?: number) => Ragdoll.fromSkinnedMesh(rig(FIGURE).armature, { mass }),
};

/** Starts it 3 m down. */
function sink(ragdoll: Ragdoll) {
  const world = makeWorld();
  world.use(ragdoll);
  const water = new Buoyancy();
  for (const body of ragdoll.bodies) {
    body.position.y -= 3;
    body.addBehavior(water);
  }
  run(world, 1800);
  return ragdoll.bodies;
}

test.each(['humanoid', 'model'] as const)('a %s floats as deep as its density says, or sinks', (kind) => {
  const make = MAKERS[kind];
  const volume = volumeOf(make());
  for (const density of [300, 600, 900]) expectNear(wetShare(sink(make(density * volume))), density / 1000, 0.025);
  expect(sink(make(1050 * volume))[0].position.y).toBeLessThan(-5);
});

test.each([
  ['humanoid', 0.82],
  ['model', 0.95],
] as const)('a default %s comes up, and rests with %f of it under water', (kind, share) => {
  const bodies = sink(MAKERS[kind]());
  expectNear(wetShare(bodies), share, 0.02);
  expect(Math.max(...bodies.map(({ velocity }) => velocity.length()))).toBeLessThan(0.05);
});
