// What stays the same object, and stays true, as the records behind handles come and go.
import { SphereCollider, TargetJoint } from 'clatter';
import { Box3, BoxGeometry, InstancedMesh, Matrix4 } from 'three';
import { expect, it } from 'vitest';
import { Random } from './random-shapes.js';
import { ball, boxMesh, makeWorld, vec } from './support.js';

const instances = (count) => new InstancedMesh(new BoxGeometry(), undefined, count);

it('queries find just the enabled bodies, whatever has been added, removed and restored', () => {
  const everywhere = new Box3(vec(-999, -999, -999), vec(999, 999, 999));
  const ids = (bodies) => bodies.map(({ id }) => id).sort();
  for (let seed = 1; seed <= 60; seed++) {
    const [random, world] = [new Random(seed), makeWorld()];
    const chance = () => random.between(0, 1) < 0.5;
    const pick = (list) => list[Math.floor(random.between(0, list.length))];
    const states = [world.saveState()];
    const actions = [
      (n) => world.addBody(ball(0.4, { position: vec(n), enabled: chance(), type: chance() ? 'static' : 'dynamic' })),
      (n) => world.addBody(ball(0.4, { position: vec(n), enabled: chance() })),
      () => world.removeBody(pick(world.bodies)),
      () => Object.assign(pick(world.bodies) ?? {}, { enabled: chance() }),
      () => states.push(world.saveState()),
      () => world.restoreState(chance() ? states.at(-1) : pick(states)),
      () => world.fixedStep(),
    ];
    for (let n = 0; n < 60; n++) {
      pick(actions)(n);
      const found = world.overlapBounds(everywhere).map(({ body }) => body);
      expect(ids(found), `seed ${seed}, action ${n}`).toEqual(ids(world.bodies.filter(({ enabled }) => enabled)));
    }
  }
});

it('a body shows the very mass properties that it was given, however it was made', () => {
  const [world, { massProperties }] = [makeWorld(), ball(2)];
  const bodies = [
    ball(1, { massProperties }),
    world.addBody(boxMesh(), { massProperties }),
    ...world.addInstances(instances(2), { massProperties }),
  ];
  for (const body of bodies) expect(body.massProperties).toBe(massProperties);
  expect(ball(1, { massProperties, mass: 3 }).massProperties.mass).toBeCloseTo(3);
});

it("a restore that leaves a body's colliders alone leaves their array too", () => {
  const world = makeWorld();
  const body = world.addBody(ball(1));
  const [{ colliders }, state] = [body, world.saveState()];
  world.addBody(ball(1));
  world.restoreState(state);
  expect(body.colliders).toBe(colliders);
});

it("an instance's body is where the collider function has put it", () => {
  const mesh = instances(3);
  const collider = (index) => {
    mesh.setMatrixAt(index, new Matrix4().makeTranslation(0, 9 + index, 0));
    return new SphereCollider({ radius: 0.1 });
  };
  const bodies = makeWorld().addInstances(mesh, { collider });
  expect(bodies.map(({ position }) => position.y)).toEqual([9, 10, 11]);
});

it('instances take a collider that their options inherit', () => {
  const [body] = makeWorld().addInstances(instances(1), Object.create({ collider: 'box' }));
  expect(body.colliders).toHaveLength(1);
});

it("a target joint's drive that was taken away comes back without its old settings", () => {
  const joint = new TargetJoint({ body: ball(1) });
  joint.orientationDrive.damping = joint.linearDrives[1].damping = 17;
  joint.orientationDrive = joint.linearDrives[1] = undefined;
  joint.frequency = 4;
  for (const drive of [joint.orientationDrive, joint.linearDrives[1]]) {
    expect([drive.frequency, drive.damping]).toEqual([4, undefined]);
  }
});

it('a program may still tag a body with an id of its own', () => {
  const world = makeWorld();
  const body = Object.assign(world.addBody(ball(1)), { id: 'player' });
  expect([body.id, world.getBody(1)]).toEqual(['player', body]);
});
