import { Body, PhysicsError, type CapsuleCollider } from 'clatter';
import { Ragdoll } from 'clatter/game';
import { AnimationClip, AnimationMixer, Box3, Mesh, QuaternionKeyframeTrack } from 'three';
import { describe, expect, test } from 'vitest';
import { anyTurn, random } from '../api/props.js';
import {
  addFloor,
  expectNear,
  expectRotation,
  expectVector,
  makeWorld,
  run,
  SOLVER,
  turn,
  vec,
  weightless,
} from '../api/support.js';
import { COLUMN, FIGURE, rig } from './rigs.js';

const massOf = ({ bodies }: Ragdoll) => bodies.reduce((sum, { mass }) => sum + mass, 0);
const boundsOf = ({ bodies }: Ragdoll) => bodies.reduce((box, body) => box.union(body.getBounds()), new Box3());

/** Lets a ragdoll fall for some steps, and returns the worst that its joints gave. */
function fall(ragdoll: Ragdoll, steps: number) {
  const world = makeWorld();
  addFloor(world);
  world.use(ragdoll);
  const worst = { excess: 0, gap: 0 };
  run(world, steps, () => {
    for (const joint of ragdoll.joints) {
      const { linear, twist, swing } = joint.measure();
      const { lower, upper } = joint.twistLimits!;
      worst.excess = Math.max(
        worst.excess,
        swing.length() - (joint.swingLimit as number),
        twist - upper,
        lower - twist,
      );
      worst.gap = Math.max(worst.gap, linear.length());
    }
  });
  world.syncObjects();
  return worst;
}

/** The same until it sleeps. */
function drop(ragdoll: Ragdoll) {
  const worst = fall(ragdoll, 600);
  expect(ragdoll.bodies.filter(({ isSleeping }) => !isSleeping)).toHaveLength(0);
  return worst;
}

describe('a humanoid', () => {
  test.each([
    [1.8, 70],
    [0.3, 1],
  ])('of %f m and %f kg has that height and mass, in eleven parts', (height, mass) => {
    const ragdoll = makeWorld().use(new Ragdoll({ height, mass, position: vec(5, 1) }));
    expect([ragdoll.bodies.length, ragdoll.joints.length]).toEqual([11, 10]);
    expectNear(massOf(ragdoll), mass, 1e-9);
    expectNear(boundsOf(ragdoll).min.y, 1, 1e-5);
    expectNear(boundsOf(ragdoll).max.y, 1 + height, 1e-5);
  });

  const CONES = { swingLimit: 0.8, twistLimits: { lower: -0.5, upper: 0.5 } };
  for (const [tilt, limits] of [0, 0.3, 0.9, 2.4, 3.1].flatMap((tilt) => [
    [tilt, CONES] as const,
    [tilt, {}] as const,
  ])) {
    // Under XPBD, these two leave an arm rocking about its own length for longer than the ten seconds.
    const rocks = SOLVER === 'xpbd' && limits !== CONES && [0.3, 0.9].includes(tilt);
    (rocks ? test.fails : test)(
      `tilted by ${tilt}, with limits ${JSON.stringify(limits)}, falls 2 m, keeps its limits and sleeps`,
      () => {
        const position = vec(0, 2 + Math.max(-1.8 * Math.cos(tilt), 0));
        const { excess, gap } = drop(
          new Ragdoll({ mass: 70, position, quaternion: turn(vec(1, 0, tilt), tilt), ...limits }),
        );
        expect(excess).toBeLessThan(0.1);
        expect(gap).toBeLessThan(0.02);
      },
    );
  }

  test('falls 2 m on its side, keeps its limits and sleeps', () => {
    for (const tilt of [1.5, Math.PI / 2]) {
      for (const axis of [vec(1, 0, tilt), vec(0, 0, 1)]) {
        const { excess, gap } = drop(
          new Ragdoll({ mass: 70, position: vec(0, 2), quaternion: turn(axis, tilt), ...CONES }),
        );
        expect(excess).toBeLessThan(0.1);
        expect(gap).toBeLessThan(0.02);
      }
    }
  });

  test('keeps its joints within 2 cm in falls at any angle, head first too', () => {
    const next = random(1);
    for (let trial = 0; trial < 200; trial++) {
      const quaternion = anyTurn(next);
      const position = vec(0, 2 + Math.max(-1.8 * vec(0, 1).applyQuaternion(quaternion).y, 0));
      const { gap } = fall(new Ragdoll({ mass: 70, position, quaternion, ...(trial % 2 ? CONES : {}) }), 70);
      expect(gap, `trial ${trial}`).toBeLessThan(0.02);
    }
  });

  test('follows an animation against gravity, recovers from a blow, and falls when it relaxes', () => {
    const world = makeWorld();
    addFloor(world);
    const ragdoll = world.use(new Ragdoll({ position: vec(0, 0.05) }));
    const raised = turn(vec(0, 0, 1), 2.2);
    const track = new QuaternionKeyframeTrack('leftUpperArm.quaternion', [0, 1, 9], [0, 0, 0, 1, ...raised, ...raised]);
    const mixer = new AnimationMixer(ragdoll.target);
    mixer.clipAction(new AnimationClip('wave', 9, [track])).play();
    ragdoll.drive();
    ragdoll.target.position.x = 1;
    for (const blow of [0, 30]) {
      ragdoll.part('leftLowerArm').applyImpulse(vec(0, 0, blow));
      run(world, 120, () => mixer.update(world.timestep));
      expectRotation(ragdoll.part('leftLowerArm').quaternion, raised, 0.05);
      expectVector(ragdoll.part('head').position, vec(1, 1.59), 0.02);
    }
    ragdoll.relax();
    run(world, 240);
    expect(ragdoll.isDriven).toBe(false);
    expect(ragdoll.part('head').position.y).toBeLessThan(0.8);
    world.removePlugin(ragdoll);
    expect([world.bodies.length, world.joints.length]).toEqual([1, 0]);
  });

  test('whose root is not held changes shape, but keeps its momentum', () => {
    const world = weightless();
    const ragdoll = world.use(new Ragdoll());
    ragdoll.target.getObjectByName('leftLowerLeg')!.rotation.x = 1.5;
    ragdoll.drive({ holdRoot: false });
    run(world, 20);
    expectVector(
      ragdoll.bodies.reduce((sum, { mass, velocity }) => sum.addScaledVector(velocity, mass), vec()),
      vec(),
      1e-3,
    );
    run(world, 100);
    expectNear(ragdoll.joints.find(({ bodyB }) => bodyB === ragdoll.part('leftLowerLeg'))!.measure().twist, 1.5, 0.02);
  });
});

describe('a skinned model', () => {
  test('is measured in metres', () => {
    const { radius, length } = Body.fromObject(rig(COLUMN).armature, { collider: 'capsule' })
      .colliders[0] as CapsuleCollider;
    expectNear(length + 2 * radius, 1.8, 0.02);
    const ragdoll = weightless().use(Ragdoll.fromSkinnedMesh(rig(COLUMN).mesh));
    expectVector(boundsOf(ragdoll).getSize(vec()), vec(0.3, 1.8, 0.3), 0.02);
    expectNear(massOf(ragdoll) / (1000 * Math.PI * 0.15 * 0.15 * 1.8), 0.93, 0.07);
  });

  test.each([
    ['column', COLUMN, 'upper', 0, 1],
    ['column bent past its limits', COLUMN, 'upper', 2, 1],
    ['figure', FIGURE, 'LeftForeArm', 1.7, 1],
    ['mirrored figure', FIGURE, 'LeftForeArm', 1.7, -1],
  ])('%s does not stir when it is bound, limp or driven', (_, limbs, joint, bend, mirror) => {
    const { armature, vertices } = rig(limbs);
    armature.scale.z *= mirror;
    armature.position.set(3, 1, 2);
    armature.rotation.set(0.3, 1, 0);
    armature.getObjectByName(joint)!.rotateX(bend);
    const before = vertices();
    const world = weightless();
    const ragdoll = world.use(Ragdoll.fromSkinnedMesh(armature));
    for (let round = 0; round < 2; round++) {
      run(world, 20);
      world.syncObjects();
      vertices().forEach((vertex, index) => expectVector(vertex, before[index], 1e-3));
      ragdoll.drive();
    }
  });

  test('gets no bodies for its root, fingers or neck, and falls with its skin on the floor', () => {
    const { armature, vertices } = rig(FIGURE);
    const ragdoll = Ragdoll.fromSkinnedMesh(armature, { mass: 70 });
    const names = ragdoll.bodies.map(({ object }) => object!.name);
    expect(names[0]).toBe('Hips');
    expect(names).toEqual(expect.arrayContaining(['Head', 'LeftArm', 'LeftForeArm', 'RightUpLeg', 'RightLeg']));
    expect(names.filter((name) => /Root|Finger|Neck/.test(name))).toEqual([]);
    armature.position.set(4, 2, 0);
    armature.rotation.x = 0.3;
    const { excess, gap } = drop(ragdoll);
    expect(excess).toBeLessThan(0.1);
    expect(gap).toBeLessThan(0.02);
    const { min, max } = new Box3().setFromPoints(vertices());
    expectNear(min.y, 0, 0.02);
    expect(max.y).toBeLessThan(0.9);
    expectNear(min.x, 3, 1);
  });

  test('that was moved before it is added is driven where it stands', () => {
    const { armature, vertices } = rig(FIGURE);
    const ragdoll = Ragdoll.fromSkinnedMesh(armature);
    armature.position.x = 30;
    const before = vertices();
    const world = makeWorld();
    world.use(ragdoll).drive();
    run(world, 120);
    world.syncObjects();
    vertices().forEach((vertex, index) => expectVector(vertex, before[index], 0.04));
  });

  test('takes a list of bones, and counts limits from the bind pose', () => {
    const { armature } = rig(FIGURE);
    armature.getObjectByName('LeftLeg')!.rotateX(0.6);
    const limits = { LeftLeg: { axis: vec(1), swingLimit: 0.1, twistLimits: { lower: 0, upper: 2 } } };
    const { bodies, joints } = Ragdoll.fromSkinnedMesh(armature, { bones: ['LeftLeg', 'Hips'], limits });
    expect(bodies.map(({ object }) => object!.name)).toEqual(['Hips', 'LeftLeg']);
    expectNear(joints[0].measure().twist, 0.6, 1e-5);
  });
});

test('bad input is refused by name', () => {
  expect(() => new Ragdoll({ height: 0 })).toThrow(RangeError);
  expect(() => new Ragdoll({ limits: { tail: {} } })).toThrow(/"tail".*leftLowerLeg/);
  expect(new Ragdoll({ limits: null }).joints).toHaveLength(10);
  expect(() => new Ragdoll().part('tail')).toThrow(PhysicsError);
  expect(() => Ragdoll.fromSkinnedMesh(new Mesh())).toThrow(/must be a SkinnedMesh/);
  expect(() => Ragdoll.fromSkinnedMesh(rig(COLUMN).mesh, { bones: ['tail'] })).toThrow(/"tail".*lower, upper/);
});
