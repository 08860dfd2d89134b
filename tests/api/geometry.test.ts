import { Document, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { meshopt, quantize } from '@gltf-transform/functions';
import { bakeGeometry, Body, ConvexCollider, InvalidMeshError, MassProperties, MeshCollider } from 'clatter';
import type { BoxCollider, CapsuleCollider } from 'clatter';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, it } from 'vitest';
import { addFloor, addStatic, boxMesh, DOWN, expectNear, expectVector, geometryOf } from './support.js';
import { makeWorld, run, vec } from './support.js';

const AXES = [vec(1), vec(-1), vec(0, 1), vec(0, -1), vec(0, 0, 1), vec(0, 0, -1)];
const volumeOf = (source: THREE.BufferGeometry | THREE.Object3D) =>
  MassProperties.fromMesh(source, { density: 1 }).mass;
const boundsOf = (object: THREE.Object3D) =>
  (Body.fromObject(object, { collider: 'box' }).colliders[0] as BoxCollider).size;

describe('transforms', () => {
  function wedge() {
    const profile = new THREE.Shape([new THREE.Vector2(0, 0), new THREE.Vector2(2, 0), new THREE.Vector2(2, 1)]);
    return new THREE.Mesh(new THREE.ExtrudeGeometry(profile, { depth: 1, bevelEnabled: false }).translate(0, 0, -0.5));
  }

  for (const collider of ['convex', 'mesh'] as const) {
    it.each(['itself', 'its parent'])(`mirrors a ${collider} wedge under a negative scale on %s`, (holder) => {
      const world = makeWorld();
      const mesh = wedge();
      const parent = new THREE.Group().add(mesh);
      (holder === 'itself' ? mesh : parent).scale.x = -1;
      world.addBody(mesh, { type: 'static', collider });
      const hit = world.castRay(vec(-1, 5, 0), DOWN);
      expectNear(hit?.point.y, 0.5, 0.001);
      expectVector(hit?.normal, vec(0.447, 0.894, 0), 0.001);
      expect(world.castRay(vec(1, 5, 0), DOWN)).toBeUndefined();
      expectNear(Body.fromObject(mesh).mass, 1000, 1);
    });
  }

  it('bakes a stretched parent into a static body, and refuses it for a dynamic one', () => {
    const world = makeWorld();
    const mesh = boxMesh(vec(2, 2, 2));
    new THREE.Group().add(mesh).scale.set(2, 0.2, 0.2);
    expect(() => world.addBody(mesh, { collider: 'box', angularVelocity: vec(0, 0, 3) })).toThrow(
      /non-uniform.*attach/,
    );
    expect(world.bodies).toHaveLength(0);
    const body = world.addBody(mesh, { type: 'static', collider: 'box' });
    const reach = [AXES[0], AXES[2], AXES[4]].map((axis) =>
      world.castRay(axis.clone().multiplyScalar(-9), axis)!.point.length(),
    );
    expectVector(vec(...reach), vec(2, 0.2, 0.2), 1e-5);
    expect(() => body.setType('dynamic')).toThrow(/non-uniform/);
  });

  it('reads every instance under an object', () => {
    const row = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
    for (let index = 0; index < 3; index++) row.setMatrixAt(index, new THREE.Matrix4().setPosition(2 * index, 0, 0));
    const group = new THREE.Group().add(row);
    expectNear(volumeOf(group), 3, 1e-9);
    expect(bakeGeometry(group).index!.count).toBe(108);
  });
});

describe('attributes', () => {
  it('reads interleaved positions', () => {
    const geometry = new THREE.BoxGeometry(0.5, 0.5, 0.5);
    const packed = new Float32Array(8 * 24).fill(99);
    for (let vertex = 0; vertex < 24; vertex++) {
      vec()
        .fromBufferAttribute(geometry.attributes.position, vertex)
        .toArray(packed, 8 * vertex + 3);
    }
    geometry.setAttribute(
      'position',
      new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(packed, 8), 3, 3),
    );
    expectNear(Body.fromObject(new THREE.Mesh(geometry)).mass, 125, 0.0125);
    for (const collider of [ConvexCollider.fromGeometry(geometry), new MeshCollider({ geometry })]) {
      const world = makeWorld();
      addStatic(world, collider);
      for (const axis of AXES) expectNear(world.castRay(axis.clone().negate(), axis)?.point.length(), 0.25, 1e-5);
    }
  });

  it.each([
    [32767, true, 2],
    [1000, false, 0.002],
  ])('reads 16-bit positions of ±%i, and leaves them alone', (extent, normalized, scale) => {
    const geometry = new THREE.BoxGeometry(2, 2, 2);
    const stored = Int16Array.from(geometry.attributes.position.array, (value) => value * extent);
    geometry.setAttribute('position', new THREE.BufferAttribute(stored.slice(), 3, normalized));
    const mesh = new THREE.Mesh(geometry);
    mesh.scale.setScalar(scale);
    const world = makeWorld();
    expectNear(world.addBody(mesh, { collider: 'convex', density: 1 }).mass, 64, 0.064);
    expectNear(world.castRay(vec(0, 9, 0), DOWN)?.point.y, 2, 0.001);
    expect(geometry.attributes.position.array).toEqual(stored);
    expect([geometry.boundingBox, geometry.boundingSphere]).toEqual([null, null]);
  });

  it('sees that loose triangles are closed', () => {
    expectNear(MassProperties.fromMesh(new THREE.BoxGeometry().toNonIndexed()).mass, 1000, 0.1);
  });

  it('reads only the draw range, and only the groups that have a material', () => {
    const geometry = bakeGeometry(new THREE.Group().add(boxMesh(vec(3, 3, 3), vec(9)), boxMesh()));
    expectVector(boundsOf(new THREE.Mesh(geometry.clone().toNonIndexed())), vec(11, 3, 3));
    geometry.addGroup(0, 36);
    expectVector(boundsOf(new THREE.Mesh(geometry, [new THREE.MeshBasicMaterial()])), vec(3, 3, 3));
    geometry.setDrawRange(36, Infinity);
    expectVector(boundsOf(new THREE.Mesh(geometry)), vec(1, 1, 1));
    expectNear(volumeOf(geometry), 1, 1e-9);
  });

  it('reads morph targets at their present weights', () => {
    const geometry = new THREE.BoxGeometry();
    geometry.morphAttributes.position = [new THREE.BoxGeometry(1, 5, 1).attributes.position];
    const mesh = new THREE.Mesh(geometry);
    mesh.morphTargetInfluences![0] = 0.5;
    expectNear(volumeOf(mesh), 3, 1e-6);
  });

  it('fits a skinned column in its present pose, under a scaled armature', () => {
    const geometry = new THREE.CylinderGeometry(20, 20, 180, 12, 1).translate(0, 90, 0);
    const { position } = geometry.attributes;
    const perVertex = (first: (vertex: number) => number) =>
      Array.from({ length: position.count }, (_, vertex) => [first(vertex), 0, 0, 0]).flat();
    geometry.setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        perVertex((vertex) => +(position.getY(vertex) > 90)),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        perVertex(() => 1),
        4,
      ),
    );
    const [hip, chest] = [new THREE.Bone(), new THREE.Bone()];
    const skin = new THREE.SkinnedMesh(geometry);
    const armature = new THREE.Group().add(hip.add(chest), skin);
    chest.position.y = 90;
    armature.scale.setScalar(0.01);
    armature.updateMatrixWorld();
    skin.bind(new THREE.Skeleton([hip, chest]));
    const heightOf = (object: THREE.Object3D) => {
      const { length, radius } = Body.fromObject(object, { collider: 'capsule' }).colliders[0] as CapsuleCollider;
      return length + 2 * radius;
    };
    expectNear(heightOf(armature), 1.8, 0.02);
    chest.position.y = 140;
    expectNear(heightOf(skin), 2.3, 0.02);
  });

  it.each([
    ['a vertex that is not finite', geometryOf([0, 0, 0, 1, 0, 0, 0, NaN, 0]), /vertex 2 is at \(0, NaN, 0\)/],
    ['an index past the end', geometryOf([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 7]), /vertex 7.* only 3/],
    ['no positions', new THREE.BufferGeometry(), /no points/],
  ])('refuses %s', (_, geometry, message) => {
    expect(() => new MeshCollider({ geometry })).toThrow(InvalidMeshError);
    expect(() => MassProperties.fromMesh(geometry)).toThrow(message);
  });
});

describe('glTF that has been through an optimiser', () => {
  /** A 1 × 0.5 × 2 crate, off its origin, whose faces are split between two primitives as two materials would be. */
  function crateDocument() {
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type: 'VEC3' | 'SCALAR', array: ArrayLike<number>) =>
      document
        .createAccessor('', buffer)
        .setType(type)
        .setArray(type === 'VEC3' ? Float32Array.from(array) : Uint16Array.from(array));
    const { attributes, index } = new THREE.BoxGeometry(0.5, 0.25, 1, 2, 2, 2).translate(0.1, 0.125, 0);
    const mesh = document.createMesh();
    for (const indices of [index!.array.slice(0, 48), index!.array.slice(48)]) {
      const primitive = document.createPrimitive().setIndices(accessor('SCALAR', indices));
      primitive.setAttribute('POSITION', accessor('VEC3', attributes.position.array));
      mesh.addPrimitive(primitive.setAttribute('NORMAL', accessor('VEC3', attributes.normal.array)));
    }
    const node = document.createNode().setMesh(mesh).setScale([-2, 2, 2]);
    document
      .createScene()
      .addChild(document.createNode().setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2]).addChild(node));
    return document;
  }

  it.each([
    ['nothing', []],
    ['quantize', [quantize()]],
    ['meshopt', [meshopt({ encoder: MeshoptEncoder })]],
  ])('weighs, fits and rests the same after %s', async (_, passes) => {
    await MeshoptEncoder.ready;
    const io = new WebIO()
      .registerExtensions(ALL_EXTENSIONS)
      .registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
    const file = await io.writeBinary(await crateDocument().transform(...passes));
    const { scene } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(file.slice().buffer, '');
    expectNear(volumeOf(scene), 1, 0.001);
    expectVector(boundsOf(scene), vec(2, 0.5, 1), 0.001);

    const world = makeWorld();
    addFloor(world);
    scene.position.y = 1;
    const body = world.addBody(scene, { collider: 'convex' });
    expectVector(body.worldCenterOfMass, vec(0, 1.25, 0.2), 0.001);
    run(world, 120);
    expectNear(body.worldCenterOfMass.y, 0.25, 0.005);
  });
});

describe('an object', () => {
  it('may hold more instances than a call takes arguments', () => {
    const grass = new THREE.InstancedMesh(geometryOf([0, 0, 0, 1, 0, 0, 0, 2, 3]), undefined, 150_000);
    expect(bakeGeometry(new THREE.Group().add(grass)).index!.count).toBe(450_000);
  });

  it('with a crack is weighed by either option that its refusal names', () => {
    const cracked = new THREE.BoxGeometry();
    cracked.attributes.position.setX(0, 0.5001);
    const weigh = (options = {}) => Body.fromObject(new THREE.Mesh(cracked), options).mass;
    expect(weigh).toThrow(/weldTolerance.*allowOpenMesh/);
    expectNear(weigh({ weldTolerance: 1e-3 }), 1000, 0.1);
    expectNear(weigh({ allowOpenMesh: true }), 1000, 0.1);
  });
});
