// What is solid, and where it is. These run beside the oldest three as well as the newest.
import { bakeGeometry, Body, ConvexCollider, InvalidMeshError, MassProperties, PhysicsHelper, Voxels } from 'clatter';
import { Ragdoll } from 'clatter/game';
import { addComponent, ScenePhysics } from 'clatter/scene';
import * as THREE from 'three';
import { Gyroscope } from 'three/addons/misc/Gyroscope.js';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { Wireframe } from 'three/addons/lines/Wireframe.js';
import { WireframeGeometry2 } from 'three/addons/lines/WireframeGeometry2.js';
import { describe, expect, test } from 'vitest';
import { random } from '../../bench/scenes/math.js';
import { addFloor, boxMesh, DOWN, expectAll, expectNear, expectVector, makeWorld, run } from './support.js';
import { turn, vec, weightless } from './support.js';

const sized = (edge: number) => boxMesh(vec(edge, edge, edge));

function expectBounds(body: Body, { min, max }: THREE.Box3, tolerance = 1e-4) {
  expectVector(body.getBounds().min, min, tolerance);
  expectVector(body.getBounds().max, max, tolerance);
}

function addMarked(object: THREE.Object3D, type: 'static' | 'kinematic' | 'dynamic' = 'static', world = weightless()) {
  addComponent(object, 'collision', { type: 'mesh', convexHull: true });
  addComponent(object, 'rigidbody', { type });
  return world.use(new ScenePhysics()).addObject(object)!;
}

function collapsed(object: THREE.Object3D) {
  object.scale.setScalar(0);
  return object;
}

function helperOfAFloor() {
  const world = makeWorld();
  addFloor(world);
  return new PhysicsHelper(world, { mode: 'solid' });
}

describe.each<[string, () => THREE.Object3D]>([
  ['a LOD', () => new THREE.LOD().addLevel(sized(3), 20).addLevel(sized(1), 0).addLevel(sized(2), 10)],
  ['a LOD that is empty from near by', () => new THREE.LOD().addLevel(new THREE.Group(), 0).addLevel(sized(1), 1)],
  ['a LOD beside a part of its own', () => new THREE.LOD().add(sized(1)).addLevel(new THREE.Group())],
  ['a fat line', () => sized(1).add(new Line2(new LineGeometry().setPositions([0, 0, 0, 0, 1, 0])))],
  ['a fat wireframe', () => sized(1).add(new Wireframe(new WireframeGeometry2(new THREE.BoxGeometry())))],
  ['a PhysicsHelper', () => new THREE.Group().add(sized(1), helperOfAFloor())],
  ['an ArrowHelper', () => sized(1).add(new THREE.ArrowHelper(vec(0, 1, 0), vec(), 5))],
  ['a part that is scaled to nothing', () => sized(1).add(collapsed(sized(1).translateX(9)))],
])('a unit cube with %s', (_name, model) => {
  const UNIT = new THREE.Box3(vec(-0.5, -0.5, -0.5), vec(0.5, 0.5, 0.5));

  test('is weighed and fitted as the cube', () => {
    const body = makeWorld().addBody(model(), { density: 1, collider: 'box' });
    expectNear(body.mass, 1, 1e-9);
    expectBounds(body, UNIT);
    expectNear(MassProperties.fromMesh(model(), { density: 1 }).mass, 1, 1e-9);
    expectNear(Voxels.fromGeometry(model(), { cellSize: 0.25 }).volume, 1, 1e-9);
    expect(bakeGeometry(model()).index!.count).toBe(36);
  });

  test('is the cube to a component', () => {
    expectBounds(addMarked(model()), UNIT);
    const holder = new THREE.Group().add(model());
    holder.userData.physics = { mass: 1 };
    expectBounds(makeWorld().use(new ScenePhysics()).addObject(holder)!, UNIT);
  });
});

test("of a LOD's levels, the nearest that has components gets a body", () => {
  const levels = [sized(1), sized(2), sized(3)];
  const lod = new THREE.LOD();
  levels.forEach((level, index) => lod.addLevel(level, index));
  for (const level of levels.slice(1)) level.userData.physics = { mass: 1 };
  const bodies = makeWorld().use(new ScenePhysics()).addScene(lod);
  expect(bodies.map(({ object }) => levels.indexOf(object as never))).toEqual([1]);
});

test.each([false, true])('dynamic levels are one body, and all move with it (nested: %s)', (isNested) => {
  const meshes = [sized(1).translateX(1), sized(1).translateY(2).rotateZ(1), sized(1)];
  const lod = new THREE.LOD().translateZ(3).rotateY(1);
  meshes.forEach((mesh, index) => {
    mesh.userData.physics = { mass: 1 };
    lod.addLevel(isNested ? new THREE.Group().translateX(index).add(mesh) : mesh, index);
  });
  const besideNearest = () => {
    lod.updateMatrixWorld();
    return meshes.flatMap(({ matrixWorld }) => meshes[0].matrixWorld.clone().invert().multiply(matrixWorld).elements);
  };
  const [world, before] = [makeWorld(), besideNearest()];
  const [body, ...others] = world.use(new ScenePhysics()).addScene(lod);
  expect(others).toEqual([]);
  for (const { userData } of meshes) expect(userData.physics.body).toBe(body);
  body.angularVelocity.set(1, 2, 3);
  run(world, 30, () => world.syncObjects());
  expectAll(besideNearest(), before, 1e-4);
  body.setPose(vec(9, 9, 9));
  body.syncObject();
  expectAll(besideNearest(), before, 1e-4);
  expectVector(meshes[0].getWorldPosition(vec()), vec(9, 9, 9), 1e-4);
});

test("a far level's solid counts beside a near level's trigger, which counts once", () => {
  const lod = new THREE.LOD().addLevel(sized(1), 0).addLevel(sized(1), 10);
  for (const level of lod.children) addComponent(level.add(new THREE.Object3D()).children[0], 'collision', {});
  lod.children[1].userData.physics = { mass: 0 };
  const bodies = makeWorld().use(new ScenePhysics()).addScene(lod);
  expect(bodies.map(({ colliders }) => colliders[0].sensor)).toEqual([true, false]);
});

test('a Gyroscope keeps its parts upright', () => {
  const model = sized(1).rotateZ(Math.PI / 2);
  model.add(new Gyroscope().add(sized(1).translateX(3)));
  const drawn = new THREE.Box3(vec(-0.5, -0.5, -0.5), vec(3.5, 0.5, 0.5));
  expectBounds(makeWorld().addBody(model, { collider: 'box' }), drawn);
  expectBounds(addMarked(model), drawn);
});

test('a ragdoll is made from one level of a LOD, and under a matrix that was set by hand', () => {
  const skinned = (width: number) => {
    const geometry = new THREE.BoxGeometry(width, 1, width);
    const weights = Array.from({ length: 4 * 24 }, (_, at) => Number(at % 4 === 0));
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(new Array(4 * 24).fill(0), 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
    const [mesh, bone] = [new THREE.SkinnedMesh(geometry), new THREE.Bone()];
    mesh.add(bone).bind(new THREE.Skeleton([bone]));
    return mesh;
  };
  const lod = new THREE.LOD().addLevel(skinned(1), 0).addLevel(skinned(2), 10);
  const stage = new THREE.Group().add(lod);
  stage.matrixAutoUpdate = false;
  stage.matrix.makeTranslation(10, 0, 0);
  const { bodies } = makeWorld().use(Ragdoll.fromSkinnedMesh(lod));
  expect(bodies.length).toBe(1);
  expectBounds(bodies[0], new THREE.Box3(vec(9.5, -0.5, -0.5), vec(10.5, 0.5, 0.5)));

  const farSkin = new THREE.LOD().addLevel(sized(1), 0).addLevel(skinned(2), 10);
  expectBounds(
    makeWorld().use(Ragdoll.fromSkinnedMesh(farSkin)).bodies[0],
    new THREE.Box3(vec(-1, -0.5, -1), vec(1, 0.5, 1)),
  );
});

describe('frozen matrices', () => {
  /** A chain of five, each placed by its position, its `matrix` or its `matrixWorld`, with the matrices that are meant. */
  function chain(seed: number, mesh = 2) {
    const next = random(seed);
    const span = (size: number) => size * (2 * next() - 1);
    const nodes: THREE.Object3D[] = [];
    const meant: THREE.Matrix4[] = [];
    for (let depth = 0; depth < 5; depth++) {
      const node = depth < mesh ? new THREE.Group() : boxMesh(vec(1, 2, 3));
      const size = 1 + span(0.5);
      const scale = vec(size, size, size).multiply(vec(...[0, 1, 2].map(() => (next() < 0.2 ? -1 : 1))));
      const [position, quaternion] = [vec(span(5), span(5), span(5)), turn(vec(span(1), span(1), 1), span(3))];
      const matrix = new THREE.Matrix4().compose(position, quaternion, scale);
      const way = Math.floor(3 * next());
      // What does not place it is left misleading.
      node.position.copy(way === 0 ? position : vec(7, 7, 7));
      if (way === 0) node.quaternion.copy(quaternion);
      if (way !== 1) node.scale.copy(scale);
      if (way === 1) node.matrix.copy(matrix);
      if (way === 2) node.matrixWorld.copy(matrix);
      node.matrixAutoUpdate = way !== 1;
      node.matrixWorldAutoUpdate = way !== 2;
      meant.push(way === 2 || depth === 0 ? matrix : matrix.clone().premultiply(meant[depth - 1]));
      nodes[depth - 1]?.add(node);
      nodes.push(node);
    }
    return { nodes, meant, object: nodes[mesh] };
  }

  const boundsOf = (matrices: THREE.Matrix4[]) =>
    matrices.reduce(
      (all, matrix) => all.union(new THREE.Box3(vec(-0.5, -1, -1.5), vec(0.5, 1, 1.5)).applyMatrix4(matrix)),
      new THREE.Box3(),
    );

  /** Where the newest three draws it. */
  function drawnMatrix(node: THREE.Object3D): THREE.Matrix4 {
    if (!node.matrixWorldAutoUpdate) return node.matrixWorld.clone();
    if (node.matrixAutoUpdate) node.updateMatrix();
    return node.parent ? drawnMatrix(node.parent).multiply(node.matrix) : node.matrix.clone();
  }

  const SEEDS = Array.from({ length: 150 }, (_, index) => index + 1);

  test('place a body and its shapes, by a shorthand or by a component', () => {
    for (const seed of SEEDS) {
      const { meant, object } = chain(seed);
      const body = makeWorld().addBody(object, { collider: 'convex' });
      expectVector(body.position, vec().setFromMatrixPosition(meant[2]), 1e-9);
      expectBounds(body, boundsOf(meant.slice(2)), 1e-3);
      expectBounds(addMarked(chain(seed).object), boundsOf(meant.slice(2)), 1e-3);
    }
  });

  test('follow their bodies, at their own scale', () => {
    for (const seed of SEEDS) {
      const { meant, object } = chain(seed);
      const world = weightless();
      const body = world.addBody(object, { velocity: vec(1, 2, 3), angularVelocity: vec(3, 2, 1) });
      const frame = () => new THREE.Matrix4().compose(body.position, body.quaternion.clone().normalize(), vec(1, 1, 1));
      const inBody = frame().invert().multiply(meant[2]);
      run(world, 5, () => world.syncObjects());
      expectAll(drawnMatrix(object).elements, frame().multiply(inBody).elements, 1e-4);
    }
  });

  test.each([false, true])('in a scene, are where this release next draws them (by a component: %s)', (isMarked) => {
    const FLAGS = ['matrixAutoUpdate', 'matrixWorldAutoUpdate'] as const;
    for (let bits = 0; bits < 2 ** 7; bits++) {
      // Two alike, so that reading one cannot change where the other is drawn.
      const [read, untouched] = [0, 1].map(() => {
        const nodes = [
          new THREE.Scene(),
          new THREE.Group().translateX(1),
          sized(1).translateY(1),
          sized(1).translateZ(1),
        ];
        nodes.reduce((parent, child) => (parent.add(child), child));
        nodes[0].updateMatrixWorld();
        nodes[0].matrixAutoUpdate = bits < 2 ** 6;
        nodes.slice(1).forEach((node, depth) => {
          FLAGS.forEach((flag, at) => (node[flag] = (bits & (1 << (2 * depth + at))) === 0));
          node.position.x += 2;
          node.matrixWorld.elements[13] += 5 * (depth + 1);
        });
        return nodes;
      });
      // r160 never enters a frozen branch of a still scene. What is not frozen in one is read as the program will update it.
      const isSkipped = !read[0].matrixAutoUpdate && read.slice(1, 3).some((node) => !node.matrixWorldAutoUpdate);
      if (isSkipped && THREE.REVISION === '160') continue;
      const body = isMarked ? addMarked(read[2]) : makeWorld().addBody(read[2], { type: 'static', collider: 'convex' });
      const [drawn, meant] = [read, untouched].map((nodes) => {
        nodes[0].updateMatrixWorld();
        return nodes.slice(2).map(({ matrixWorld }) => vec().setFromMatrixPosition(matrixWorld));
      });
      expect(drawn, `${bits}`).toEqual(meant);
      expect(body.position.toArray(), `${bits}`).toEqual(meant[0].toArray());
      expectBounds(body, new THREE.Box3().setFromPoints(meant).expandByScalar(0.5));
    }
  });

  test('that a body wrote give way to a new position', () => {
    const [world, mesh] = [makeWorld(), sized(1).translateX(1)];
    mesh.matrixWorldAutoUpdate = false;
    const first = world.addBody(mesh);
    run(world, 5, () => world.syncObjects());
    world.removeBody(first);
    mesh.position.set(7, 7, 7);
    expectVector(world.addBody(mesh).position, vec(7, 7, 7));
  });

  test('lead a kinematic component', () => {
    const platform = sized(1);
    platform.matrixWorldAutoUpdate = false;
    platform.matrixWorld.makeTranslation(1, 0, 0);
    const body = addMarked(platform, 'kinematic');
    run(body.world!, 2);
    platform.matrixWorld.makeTranslation(2, 0, 0);
    run(body.world!, 10);
    expectVector(body.position, vec(2, 0, 0), 1e-5);
  });

  test('place instances', () => {
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1);
    mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 1, 0));
    const stage = new THREE.Group().add(mesh);
    stage.matrixAutoUpdate = false;
    stage.matrix.makeTranslation(10, 0, 0);
    expectVector(makeWorld().addInstances(mesh)[0].position, vec(10, 1, 0));
  });

  test("an object's own matrixWorld does not count until it has been written", () => {
    const still = boxMesh(vec(1, 1, 1), vec(10, 0, 0));
    still.matrixWorldAutoUpdate = false;
    const body = makeWorld().addBody(still, { collider: 'box' });
    expectVector(body.position, vec(10, 0, 0));
    expectVector(body.colliders[0].offset, vec());
  });

  test("a parent's that was never written counts as this release of three has it", () => {
    const [parent, child] = [new THREE.Group().translateX(10), sized(1)];
    parent.matrixWorldAutoUpdate = false;
    const scene = new THREE.Scene().add(parent.add(child));
    const positions = [Body.fromObject(child).position, addMarked(child).position];
    scene.updateMatrixWorld();
    for (const position of positions) expectVector(position, vec().setFromMatrixPosition(child.matrixWorld));
  });
});

describe("a flat tile under 'convex'", () => {
  test('is 1 mm thick, at any size and slant', () => {
    const next = random(1);
    for (let trial = 0; trial < 100; trial++) {
      const size = 0.05 * 2000 ** next();
      const slant = trial % 4 ? turn(vec(next(), next(), next() - 0.5), 6 * next()) : new THREE.Quaternion();
      const flat = trial % 3 ? new THREE.PlaneGeometry(size, size, 3, 2) : new THREE.CircleGeometry(size / 2);
      const tile = new THREE.Mesh(flat.translate(size * next(), 0, 0).applyQuaternion(slant));
      const [hull] = Body.fromObject(tile, { collider: 'convex' }).colliders as ConvexCollider[];
      const heights = hull.vertices.map((vertex) => vertex.dot(vec(0, 0, 1).applyQuaternion(slant)));
      expectNear(Math.max(...heights), 0.0005, 2e-5);
      expectNear(Math.min(...heights), -0.0005, 2e-5);
    }
  });

  test('bears a crate, and so does the hull of a component', () => {
    const tile = () => new THREE.Mesh(new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2));
    const world = makeWorld();
    world.addBody(tile(), { type: 'static', collider: 'convex' });
    addMarked(tile().translateX(5), 'static', world);
    expectNear(world.castRay(vec(5, 1, 0), DOWN)?.point.y, 0.0005, 1e-5);
    const crate = world.addBody(boxMesh(vec(1, 1, 1), vec(0, 1, 0)), { collider: 'box' });
    run(world, 90);
    expectNear(crate.position.y, 0.5, 0.005);
  });

  test('is still refused where the points are asked for as they are', () => {
    expect(() => ConvexCollider.fromGeometry(new THREE.PlaneGeometry())).toThrow(InvalidMeshError);
    const line = new THREE.BufferGeometry().setFromPoints([vec(), vec(1, 0, 0), vec(2, 0, 0)]);
    expect(() => Body.fromObject(new THREE.Mesh(line), { collider: 'convex' })).toThrow(InvalidMeshError);
  });
});

test('parts that overlap are each weighed', () => {
  expectNear(Body.fromObject(sized(1).add(sized(0.5)), { density: 1 }).mass, 1.125, 1e-9);
});

test.each(['before', 'after'])("a program's update range, added %s the step, holds back no instance", (when) => {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
  for (let index = 0; index < 3; index++) mesh.setMatrixAt(index, new THREE.Matrix4().makeTranslation(3 * index, 0, 0));
  const world = makeWorld();
  world.addInstances(mesh);
  const { instanceMatrix } = mesh;
  const uploaded = instanceMatrix.array.slice();
  for (let frame = 0; frame < 3; frame++) {
    if (when === 'before') instanceMatrix.addUpdateRange(32, 16);
    world.update(1 / 30);
    if (when === 'after') instanceMatrix.addUpdateRange(32, 16);
    // As three's renderer does.
    for (const { start, count } of instanceMatrix.updateRanges) {
      uploaded.set(instanceMatrix.array.subarray(start, start + count), start);
    }
    instanceMatrix.clearUpdateRanges();
    expect(uploaded).toEqual(instanceMatrix.array);
  }
  run(world, 10, () => world.syncObjects());
  expect(instanceMatrix.updateRanges.length).toBe(1);
});
