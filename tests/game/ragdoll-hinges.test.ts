// RIG_SEEDS sets how many rigs of each style are thrown.
import { Ragdoll } from 'clatter/game';
import { Skeleton, SkinnedMesh } from 'three';
import { expect, test } from 'vitest';
import { anyTurn } from '../api/props.js';
import {
  addFloor,
  bySolver,
  expectNear,
  expectRotation,
  expectVector,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from '../api/support.js';
import { bendOf, fold, person, STYLES } from './people.js';
import { COLUMN, FIGURE, rig, type Limb } from './rigs.js';

const DEGREE = Math.PI / 180;
const SEEDS = Number(process.env.RIG_SEEDS ?? 4);

const hingedIn = ({ joints }: Ragdoll) =>
  joints
    .filter(({ swingLimit, twistLimits }) => swingLimit === 0 && twistLimits.upper > 1)
    .map(({ bodyB }) => bodyB.object.name);

/** Throws it at the floor, and returns the worst bends on the way and at the end, in degrees. */
function hurl({ model, hinges, next }: ReturnType<typeof person>, ragdoll: Ragdoll) {
  const world = makeWorld();
  addFloor(world);
  model.position.set(0, 2.6, 0);
  model.quaternion.copy(anyTurn(next));
  world.use(ragdoll);
  const any = (size: number) => vec(next(), next(), next()).subScalar(0.5).multiplyScalar(size);
  const velocity = any(8);
  for (const body of ragdoll.bodies) body.velocity.copy(velocity).add(any(4));
  const worst = { backward: 0, sideways: 0, fold: 0, atEnd: 0 };
  run(world, 150, () => {
    world.syncObjects();
    worst.atEnd = 0;
    for (const { fold, sideways } of hinges.map(bendOf)) {
      worst.backward = Math.max(worst.backward, -fold / DEGREE);
      worst.sideways = Math.max(worst.sideways, sideways / DEGREE);
      worst.fold = Math.max(worst.fold, fold / DEGREE);
      worst.atEnd = Math.max(worst.atEnd, -fold / DEGREE, sideways / DEGREE);
    }
  });
  return worst;
}

/** Throws some rigs of a style, and returns the worst bends of each. */
function hurlAll(style: string) {
  const results = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    const figure = person(STYLES[style], 100 * Object.keys(STYLES).indexOf(style) + seed);
    const { model, hinges, next } = figure;
    const pose = () => {
      for (const hinge of hinges) {
        fold(hinge, 0.6 * next());
        hinge.upper.rotateOnAxis(hinge.along, 0.4 * next());
      }
    };
    if (seed % 2) pose();
    const ragdoll = Ragdoll.fromSkinnedMesh(model);
    if (seed % 3) pose();
    expect(ragdoll.bodies[0].object.name).toBe('Hips');
    expect(hingedIn(ragdoll).sort(), `seed ${seed}`).toEqual(hinges.map(({ lower }) => lower.name).sort());
    results.push(hurl(figure, ragdoll));
  }
  return results;
}

const thrown: Record<string, ReturnType<typeof hurlAll>> = {};
const bendsOf = (style: string) => (thrown[style] ??= hurlAll(style));

for (const style of Object.keys(STYLES)) {
  // Under XPBD, one of these comes to rest with a joint 24° out of its plane.
  const check = style === 'Biped' ? bySolver(test, test.fails) : test;
  check(`the knees and elbows of a rig in the style ${style} come to rest bent one way`, () => {
    bendsOf(style).forEach(({ atEnd }, seed) => expect(atEnd, `seed ${seed}`).toBeLessThan(3));
    expect(Math.max(...bendsOf(style).map(({ fold }) => fold))).toBeGreaterThan(90);
  });
}

// Under XPBD a hard landing bends them by up to 25° for a moment.
bySolver(test, test.fails)('they bend only that way as they land, too', () => {
  for (const style of Object.keys(STYLES)) {
    bendsOf(style).forEach(({ backward, sideways }, seed) => {
      expect(backward, `${style}, seed ${seed}`).toBeLessThan(4);
      expect(sideways, `${style}, seed ${seed}`).toBeLessThan(12);
    });
  }
});

test('a forearm that starts out rolled keeps its roll and its hinge', () => {
  const figure = person(STYLES.Mixamo, 1);
  const ragdoll = Ragdoll.fromSkinnedMesh(figure.model);
  const [elbow] = figure.hinges;
  fold(elbow, 0.8);
  elbow.lower.rotateOnAxis(elbow.onward, 1.3);
  const before = figure.vertices();
  const world = weightless();
  world.use(ragdoll);
  run(world, 20);
  world.syncObjects();
  figure.vertices().forEach((vertex, index) => expectVector(vertex, before[index], 1e-3));
  world.removePlugin(ragdoll);
  expect(hurl(figure, ragdoll).sideways).toBeLessThan(15);
});

test('an elbow that starts out bent in another plane folds in that one, and can straighten', () => {
  const figure = person(STYLES.VRM, 5);
  const ragdoll = Ragdoll.fromSkinnedMesh(figure.model);
  const [elbow] = figure.hinges;
  fold(elbow, 1.2);
  elbow.lower.quaternion.premultiply(turn(elbow.along, 0.6));
  elbow.toward.applyAxisAngle(elbow.along, 0.6);
  expect(hurl(figure, ragdoll).sideways).toBeLessThan(8);
});

test('a driven elbow follows a roll, replays to the bit, and is still a hinge', () => {
  const { model, hinges } = person(STYLES.Unity, 4);
  const [{ lower, onward }] = hinges;
  const world = weightless();
  const ragdoll = world.use(Ragdoll.fromSkinnedMesh(model));
  const { quaternion } = ragdoll.target.getObjectByName(lower.name).rotateOnAxis(onward, 1.2);
  ragdoll.drive();
  run(world, 2);
  const saved = world.saveState();
  run(world, 90);
  const hash = world.stateHash();
  world.restoreState(saved);
  run(world, 90);
  expect(world.stateHash()).toBe(hash);
  world.syncObjects();
  expectRotation(lower.quaternion, quaternion, 0.02);
  expect(hingedIn(ragdoll)).toHaveLength(4);
});

test('a hinge that one pose has widened is narrow again for the next', () => {
  const { model, hinges } = person(STYLES.Unity, 2, 0);
  fold(hinges[1], -0.5);
  const world = weightless();
  const ragdoll = world.use(Ragdoll.fromSkinnedMesh(model));
  const joint = ragdoll.joints.find(({ bodyB }) => bodyB.object === hinges[1].lower);
  expectNear(joint.twistLimits.lower, -0.5, 0.02);
  world.removePlugin(ragdoll);
  fold(hinges[1], 0.6);
  world.use(ragdoll);
  expectNear(joint.twistLimits.lower, 0, 1e-3);
});

test("legs that are bound bent like a bird's fold that way", () => {
  const figure = person(STYLES.Blender, 3, -0.8);
  for (const index of [1, 3]) figure.hinges[index].toward.negate();
  const { backward, sideways } = hurl(figure, Ragdoll.fromSkinnedMesh(figure.model));
  expect(Math.max(backward, sideways)).toBeLessThan(15);
});

test('a figure with no feet is told its front by the names of its sides, and keeps cones if they have none', () => {
  const footless = FIGURE.filter(([name]) => !name.endsWith('Foot'));
  const ragdoll = Ragdoll.fromSkinnedMesh(rig(footless).armature);
  expect(hingedIn(ragdoll)).toHaveLength(4);
  expectNear(ragdoll.getPosture().heading, 0, 1e-3);
  const hide = (name: string) => name.replace('Left', 'One').replace('Right', 'Other');
  const sideless = footless.map(([name, parent, ...rest]): Limb => [hide(name), hide(parent), ...rest]);
  expect(hingedIn(Ragdoll.fromSkinnedMesh(rig(sideless).armature))).toEqual([]);
});

test('a second mesh may be bound in a space of its own', () => {
  const { armature, mesh } = rig(FIGURE);
  const other = new SkinnedMesh(mesh.geometry);
  armature.add(other).rotation.set(1, 2, 3);
  armature.updateMatrixWorld();
  other.bind(new Skeleton(mesh.skeleton.bones));
  expect(hingedIn(Ragdoll.fromSkinnedMesh(armature))).toHaveLength(4);
});

const beast = (hasWings: boolean): Limb[] => [
  ['hips', '', [0, 80, -45], [0, 80, 0], 16],
  ['chest', 'hips', [0, 80, 0], [0, 80, 45], 17],
  ['neck', 'chest', [0, 85, 45], [0, 135, 55], 8],
  ['tail', 'hips', [0, 85, -45], [0, 80, -80], 5],
  ['tail2', 'tail', [0, 80, -80], [0, 70, -115], 4],
  ...[1, -1].flatMap((x): Limb[] => {
    const side = x > 0 ? '.L' : '.R';
    const wings: Limb[] = [
      [`wing${side}`, 'chest', [14 * x, 100, 35], [50 * x, 105, 35], 5],
      [`wingtip${side}`, `wing${side}`, [50 * x, 105, 35], [100 * x, 105, 35], 5],
    ];
    return [
      [`thigh${side}`, 'hips', [12 * x, 75, -38], [12 * x, 42, -52], 7],
      [`shin${side}`, `thigh${side}`, [12 * x, 42, -52], [12 * x, 6, -38], 5],
      [`foot${side}`, `shin${side}`, [12 * x, 6, -38], [12 * x, 4, -24], 4],
      [`upper_arm${side}`, 'chest', [12 * x, 75, 35], [12 * x, 40, 35], 6],
      [`forearm${side}`, `upper_arm${side}`, [12 * x, 40, 35], [12 * x, 6, 35], 5],
      [`hand${side}`, `forearm${side}`, [12 * x, 6, 35], [12 * x, 4, 49], 4],
      ...(hasWings ? wings : []),
    ];
  }),
];

test.each([
  ['column', COLUMN],
  ['quadruped', beast(false)],
  ['winged quadruped', beast(true)],
])('a %s keeps its cones', (_, limbs) => {
  for (const { swingLimit } of Ragdoll.fromSkinnedMesh(rig(limbs).armature).joints) expectNear(swingLimit, 0.8, 1e-6);
});

test('limits that are given win over hinges', () => {
  const make = (options: object) => Ragdoll.fromSkinnedMesh(rig(FIGURE).armature, options);
  expect(hingedIn(make({ swingLimit: 0.8 }))).toEqual([]);
  expect(hingedIn(make({ twistLimits: { lower: -1, upper: 1 } }))).toEqual([]);
  const ragdoll = make({ limits: { LeftLeg: { twistLimits: { lower: -0.25, upper: 0.25 } } } });
  expect(hingedIn(ragdoll).sort()).toEqual(['LeftForeArm', 'RightForeArm', 'RightLeg']);
  const { model } = person(STYLES.Unreal, 1);
  expect(Ragdoll.fromSkinnedMesh(model, { limits: { 'calf_l.001': {} } }).part('calf_l.001')).toBeDefined();
});
