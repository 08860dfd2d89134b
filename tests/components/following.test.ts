import type { Body, HingeJoint, SliderJoint } from 'clatter';
import { addComponent, type RigidbodyComponent } from 'clatter/scene';
import { BoxGeometry, Group, InstancedMesh, Matrix4, Quaternion } from 'three';
import { describe, expect, test } from 'vitest';
import { expectNear, expectRotation, expectVector, run, turn, vec } from '../api/support.js';
import { entity, ground, play, setUp } from './support.js';

const KINEMATIC = { type: 'kinematic' } as const;
const platformAt = (position = vec()) => entity(position, { halfExtents: [4, 0.1, 4] }, KINEMATIC);

describe('a kinematic body', () => {
  test.each([20, 30, 45, 50, 60, 75, 90, 120, 144, 240])(
    'follows its object and carries a crate at %i frames a second',
    (rate) => {
      const { world, physics } = setUp();
      const platform = platformAt();
      const crate = entity(vec(0, 0.6, 0), {}, { mass: 1 });
      physics.addScene(new Group().add(platform, crate));
      const travel = (seconds: number) =>
        play(world, seconds * rate, () => (platform.position.x += 1 / rate), 1 / rate);
      const lag = () => world.bodyOf(platform)!.position.x - world.bodyOf(crate)!.position.x;
      travel(1);
      const atSpeed = lag();
      travel(3);
      expectNear(lag(), atSpeed, 0.005);
      expectNear(platform.position.x, 4, 1e-9);
      expectNear(world.bodyOf(platform)!.position.x, 4, 0.02);
      play(world, 120);
      expectVector(world.bodyOf(platform)!.position, platform.position, 2e-6);
      expectVector(world.bodyOf(platform)!.velocity, vec(), 0);
      expect(world.bodyOf(crate)!.isSleeping).toBe(true);
    },
  );

  test.each([45, 75, 144])('keeps exactly to an object that a plugin moves, at %i frames a second', (rate) => {
    const { world, physics } = setUp();
    const platform = platformAt();
    const body = physics.addObject(platform)!;
    let worst = 0;
    world.use({
      name: 'lift',
      beforeStep: () => (platform.position.y += 0.02),
      afterStep: () => (worst = Math.max(worst, body.position.distanceTo(platform.position))),
    });
    play(world, 2 * rate, undefined, 1 / rate);
    expectNear(body.position.y, 2.4, 1e-5);
    expect(worst).toBeLessThan(1e-5);
  });

  test('follows turning, scaled and mirrored ancestors, and leaves its object alone', () => {
    const { world, physics } = setUp();
    const arm = entity(vec(1, 0, 0), { type: 'cone', height: 4, axis: 0 }, { ...KINEMATIC, mass: 1 });
    const hub = new Group().add(arm);
    hub.scale.set(-2, 2, 2);
    physics.addScene(hub);
    const body = world.bodyOf(arm)!;
    expect(body.object).toBe(arm);
    play(world, 60, () => (hub.rotation.y += Math.PI / 120));
    expectVector(body.position, vec(0, 0, 2), 1e-4);
    expectVector(body.worldCenterOfMass, vec(0, 0, 1), 1e-4);
    expectNear(body.angularVelocity.y, Math.PI / 2, 1e-3);
    expect(arm.position).toEqual(vec(1, 0, 0));
  });

  test('jumps without speed on updateObject', () => {
    const { world, physics } = setUp();
    const platform = platformAt();
    const body = physics.addObject(platform)!;
    play(world, 2, () => platform.position.x++);
    platform.position.x = 500;
    physics.updateObject(platform);
    play(world, 1);
    expectVector(body.position, platform.position);
    expectVector(body.velocity, vec(), 0);
  });

  test('keeps up while it is disabled, and does not rush back', () => {
    const { world, physics } = setUp();
    const platform = platformAt();
    const body = physics.addObject(platform)!;
    body.enabled = false;
    play(world, 9, () => platform.position.x++);
    body.enabled = true;
    play(world, 1);
    expectVector(body.position, platform.position);
    expectVector(body.velocity, vec(), 0);
  });

  test('moves its object once it is made dynamic', () => {
    const { world, physics } = setUp();
    const slab = platformAt(vec(0, 1, 0));
    const parent = new Group().add(slab);
    parent.rotation.y = 1;
    parent.scale.set(2, 2, -2);
    physics.addScene(new Group().add(ground(), parent));
    const body = physics.bodyOf(slab)!;
    const before = body.quaternion.clone();
    body.setType('dynamic');
    body.angularVelocity.y = 1;
    play(world, 120);
    expectVector(slab.getWorldPosition(vec()), vec(0, 0.1, 0), 0.005);
    const turned = new Quaternion().copy(body.quaternion).multiply(before.conjugate());
    expectRotation(slab.quaternion, turned.conjugate(), 1e-3);
  });

  test('can leave the world and come back, even after another has stood in for it', () => {
    const { world, physics } = setUp();
    const platform = platformAt();
    const first = physics.addObject(platform)!;
    physics.removeObject(platform);
    play(world, 2, () => platform.position.x++);
    world.removeBody(physics.addObject(platform)!);
    expect(physics.bodyOf(platform)).toBeUndefined();
    world.addBody(first);
    play(world, 2);
    expect(physics.addObject(platform)).toBe(first);
    expectVector(first.position, vec(2, 0, 0), 1e-5);
    physics.removeObject(platform);
    expect(world.bodies).toEqual([]);
  });
});

describe('instances', () => {
  function row(rigidbody?: RigidbodyComponent) {
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 2);
    const place = (index: number, x: number, angle = 0) =>
      mesh.setMatrixAt(index, new Matrix4().compose(vec(x, 0, 10 * index), turn(vec(0, 1, 0), angle), vec(2, 1, -3)));
    for (const index of [0, 1]) place(index, 0);
    addComponent(mesh, 'collision', { halfExtents: [4, 0.1, 4] });
    if (rigidbody) addComponent(mesh, 'rigidbody', rigidbody);
    return { mesh, place };
  }

  test.each([60, 144])('lead kinematic bodies that carry a crate, at %i frames a second', (rate) => {
    const { world, physics } = setUp();
    const { mesh, place } = row(KINEMATIC);
    const crate = entity(vec(0, 0.6, 10), {}, { mass: 1 });
    physics.addScene(new Group().add(mesh, crate));
    let x = 0;
    play(world, 3 * rate, () => place(1, (x += 1 / rate)), 1 / rate);
    expectNear(mesh.instanceMatrix.array[16 + 12], 3, 1e-6);
    expectNear(world.bodyOf(mesh, 1)!.position.x, 3, 0.02);
    expectVector(world.bodyOf(crate)!.velocity, vec(1, 0, 0), 0.01);
    expectVector(world.bodyOf(mesh, 0)!.position, vec(), 0);
  });

  test('lead triggers as they and their mesh move and turn, but not when they are hidden', () => {
    const { world, physics } = setUp();
    const { mesh, place } = row();
    const [first, second] = physics.addScene(mesh);
    const before = first.quaternion.clone();
    place(0, 5, 1);
    mesh.position.y = 2;
    play(world, 1);
    expectVector(first.position, vec(5, 2, 0));
    expectRotation(first.quaternion, turn(vec(0, 1, 0), 1).multiply(before));
    mesh.setMatrixAt(1, new Matrix4().makeScale(0, 0, 0));
    play(world, 2);
    expectVector(second.position, vec(0, 2, 10));
    expect(mesh.instanceMatrix.array[16]).toBe(0);
  });

  test('are drawn by a body that is made dynamic, while the others still lead', () => {
    const { world, physics } = setUp();
    const { mesh, place } = row(KINEMATIC);
    const [first] = physics.addScene(mesh);
    first.setType('dynamic');
    let x = 0;
    play(world, 60, () => place(1, ++x));
    expect(mesh.instanceMatrix.array[13]).toBeLessThan(-4);
    expect(mesh.instanceMatrix.array[16 + 12]).toBe(60);
  });
});

describe('a trigger', () => {
  function listen({ world, physics }: ReturnType<typeof setUp>, zone: Group | ReturnType<typeof entity>) {
    const heard: [string, Body, number][] = [];
    const stop = physics.onTrigger(zone, {
      enter: (body) => heard.push(['enter', body, world.stepCount]),
      exit: (body) => heard.push(['exit', body, world.stepCount]),
    });
    return { heard, stop, names: () => heard.map(([name]) => name) };
  }

  test.each(['dynamic', 'kinematic'] as const)('hears a %s compound once each way, and not the floor', (type) => {
    const stage = setUp({ gravity: vec() });
    const zone = entity(vec(), { type: 'compound' }).add(entity(vec(), {}), entity(vec(0, 0.5, 0), {}));
    const visitor = entity(vec(-2.01, 0.4, 0), { type: 'compound' }, { type });
    visitor.add(...[-0.2, 0.2].map((x) => entity(vec(x, 0, 0), { halfExtents: [0.1, 0.1, 0.1] })));
    stage.physics.addScene(new Group().add(ground(), zone, visitor));
    const { heard } = listen(stage, zone);
    const body = stage.physics.bodyOf(visitor)!;
    body.velocity.x = 2;
    play(stage.world, 120, () => type === 'kinematic' && (visitor.position.x += 2 / 60));
    expect(heard.map(([name, who]) => [name, who === body])).toEqual([
      ['enter', true],
      ['exit', true],
    ]);
    expectNear(heard[1][2] - heard[0][2], 48, 1);
    expectNear(body.velocity.x, 2, 1e-4);
  });

  test('follows its object onto a sleeping body, and hears its removal', () => {
    const stage = setUp();
    const zone = entity(vec(5, 0, 0), { type: 'sphere' });
    const crate = entity(vec(0, 0.5, 0), {}, { mass: 1 });
    stage.physics.addScene(new Group().add(ground(), zone, crate));
    const { names } = listen(stage, zone);
    const sources: unknown[] = [];
    stage.world.on('sensorEnter', ({ sensorBody }) => sources.push(sensorBody.object));
    play(stage.world, 60);
    zone.position.x = 0;
    play(stage.world, 1);
    expect(sources).toEqual([zone]);
    stage.physics.removeObject(crate);
    play(stage.world, 1);
    expect(names()).toEqual(['enter', 'exit']);
  });

  test.each([false, true])('made of a closed mesh with convexHull %s senses its volume', (convexHull) => {
    const stage = setUp();
    const zone = entity(vec(), { type: 'mesh', convexHull, renderAsset: new BoxGeometry(4, 4, 4) });
    stage.physics.addScene(new Group().add(zone, entity(vec(0, 3, 0), { type: 'sphere' }, { mass: 1 })));
    const { names } = listen(stage, zone);
    play(stage.world, 90);
    expect(names()).toEqual(['enter', 'exit']);
  });

  test('rides a dynamic parent that is never drawn', () => {
    const { world, physics } = setUp({ gravity: vec() });
    const zone = entity(vec(0, 0, 1), {});
    const car = entity(vec(), {}, { mass: 1 }).add(zone);
    car.scale.setScalar(2);
    physics.addScene(car);
    const body = world.bodyOf(car)!;
    body.setPose(vec(9, 0, 0), turn(vec(0, 1, 0), Math.PI / 2));
    run(world, 1);
    expectVector(world.bodyOf(zone)!.position, vec(11, 0, 0));
  });

  test('a listener may remove things, stop listening and throw', () => {
    const stage = setUp({ gravity: vec() });
    const zone = entity(vec(), { halfExtents: [5, 5, 5] });
    stage.physics.addScene(new Group().add(zone, ...[-2, 2].map((x) => entity(vec(x, 0, 0), {}, { mass: 1 }))));
    stage.physics.onTrigger(zone, {
      enter(body) {
        stage.physics.removeObject(body.object!);
        throw new Error('from a listener');
      },
    });
    const kept = listen(stage, zone);
    const stopped = listen(stage, zone);
    stopped.stop();
    expect(() => run(stage.world, 1)).toThrow('from a listener');
    run(stage.world, 1);
    expect(kept.names()).toEqual(['enter', 'enter', 'exit', 'exit']);
    expect(stopped.names()).toEqual([]);
    expect(() => stage.physics.onTrigger(zone, (() => {}) as never)).toThrow(/enter or an exit/);
  });
});

describe('a joint', () => {
  const leaf = () => entity(vec(0, 1, 0), { halfExtents: [0.5, 1, 0.02] }, { mass: 20 });

  test('hangs a door from its edge, stops it at its limit, and a spring closes it', () => {
    const { world, physics } = setUp();
    const door = leaf();
    addComponent(door, 'joint', { anchor: [-0.5, 0, 0], limits: [0, Math.PI / 2] });
    physics.addScene(door);
    const hinge = physics.jointOf(door) as HingeJoint;
    play(world, 120, () => physics.bodyOf(door)!.applyTorque(vec(0, 30, 0)));
    expectNear(hinge.angle, Math.PI / 2, 0.01);
    expectVector(door.position, vec(-0.5, 1, -0.5), 0.01);
    physics.removeObject(door);
    addComponent(door, 'joint', { anchor: [-0.5, 0, 0], motor: { frequency: 1, targetPosition: -Math.PI / 2 } });
    physics.addObject(door);
    play(world, 180);
    expectVector(door.position, vec(0, 1, 0), 0.02);
    expect(world.joints).toEqual([physics.jointOf(door)]);
  });

  test('finds the nearest object of a name, so that each copy hangs from its own', () => {
    const { world, physics } = setUp();
    const frame = Object.assign(entity(vec(), {}, { type: 'static' }), { name: 'Frame' });
    const marker = entity(vec(-0.5, 0, 0));
    addComponent(marker, 'joint', { connectedTo: 'Frame' });
    const doorway = new Group().add(leaf().add(marker), frame);
    const scene = new Group().add(doorway, doorway.clone().translateX(5));
    physics.addScene(scene);
    physics.addScene(scene);
    expect(world.joints.map(({ bodyA, bodyB }) => [bodyB!.object, bodyA.object])).toEqual(
      scene.children.map(({ children }) => children),
    );
    expect(world.joints[0].collideConnected).toBe(false);
  });

  test('may slide, swivel, or hold until it breaks', () => {
    const { world, physics } = setUp();
    const [drawer, lamp, sign] = [0, 5, 10].map((x) => entity(vec(x, 0, 0), {}, { mass: 10 }));
    addComponent(drawer, 'joint', { type: 'slider', limits: { lower: -0.3, upper: 0 } });
    addComponent(lamp, 'joint', { type: 'ball', anchor: [1, 0, 0] });
    addComponent(sign, 'joint', { type: 'fixed', breakForce: 50 });
    const scene = new Group().add(drawer, lamp, sign);
    physics.addScene(scene);
    play(world, 30);
    expectNear((physics.jointOf(drawer) as SliderJoint).position, -0.3, 0.005);
    expectNear(lamp.position.distanceTo(vec(6, 0, 0)), 1, 0.005);
    expect(lamp.position.y).toBeLessThan(-0.5);
    physics.addScene(scene);
    expect(physics.jointOf(sign)!.broken).toBe(true);
  });
});
