import { InvalidMeshError, PhysicsError, World } from 'clatter';
import { CharacterController } from 'clatter/game';
import { Cloth, Rope, SoftBody } from 'clatter/soft';
import {
  Bone,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  Mesh,
} from 'three';
import { PlaneGeometry, Skeleton, SkinnedMesh, type Object3D } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, expectAll, expectNear, expectVector, run, vec, weightless } from '../api/support.js';
import { meshAt, pointsOf, sheet } from './support.js';

function drawnAt(mesh: Mesh, vertex: number) {
  let root: Object3D = mesh;
  while (root.parent) root = root.parent;
  root.updateMatrixWorld(true);
  return mesh.getVertexPosition(vertex, vec()).applyMatrix4(mesh.matrixWorld);
}

describe('the mesh of a cloth', () => {
  it('shows its particles under any parent, with normals and bounds', () => {
    const [world, object, parent] = [new World(), sheet(6), new Group()];
    parent.add(object).rotateY(0.7).scale.set(2, 1, -0.5);
    const cloth = world.use(new Cloth({ object, pinned: [0, 5] }));
    for (let frame = 0; frame < 20; frame++) world.update(1 / 60);
    parent.position.x = 4;
    world.syncObjects(1);
    pointsOf(cloth).forEach((point, vertex) => expectVector(drawnAt(object, vertex), point, 1e-5));
    const fresh = object.geometry.clone();
    fresh.computeVertexNormals();
    fresh.computeBoundingBox();
    expectAll(object.geometry.attributes.normal.array, fresh.attributes.normal.array, 1e-4);
    expect(object.geometry.boundingBox).toEqual(fresh.boundingBox);
  });

  it('is drawn between steps', () => {
    const [world, object] = [weightless(), sheet(3)];
    const cloth = world.use(new Cloth({ object, damping: 0 }));
    cloth.applyImpulse(vec(0, 6 * cloth.mass));
    world.update(2.25 / 60);
    expectNear(drawnAt(object, 4).y, 3.125, 1e-5);
  });

  it('is welded, and keeps its seams smooth and its hard edges sharp', () => {
    const [world, tube, box] = [
      weightless(),
      meshAt(new CylinderGeometry(1, 1, 1, 12, 2, true)),
      meshAt(new BoxGeometry()),
    ];
    const counts = [tube, box].map((object) => world.use(new Cloth({ object })).particleCount);
    world.update(0.1);
    expect(counts).toEqual([36, 8]);
    expectAll(tube.geometry.attributes.normal.array.slice(3 * 13, 3 * 14), [0, 0, 1], 1e-4);
    expectAll(box.geometry.attributes.normal.array, new BoxGeometry().attributes.normal.array, 1e-4);
  });

  it('gives the same cloth without an index, in parts, quantised, or with both faces', () => {
    const plane = (width = 2) => new PlaneGeometry(width, 2, 2 * width, 4);
    const [quantised, doubled] = [plane(), plane()];
    quantised.setAttribute(
      'position',
      new BufferAttribute(
        Int16Array.from(plane().attributes.position.array, (it) => 2 * it),
        3,
      ),
    );
    doubled.setIndex([...doubled.index.array, ...[...doubled.index.array].reverse()]);
    const objects = [
      meshAt(plane()),
      meshAt(plane().toNonIndexed()),
      new Group().add(meshAt(plane(1), vec(-0.5)), meshAt(plane(1), vec(0.5))),
      meshAt(quantised),
      meshAt(doubled),
    ];
    objects[3].scale.setScalar(0.5);
    const results = objects.map((object) => {
      const world = new World({ gravity: vec(0, -5, 5) });
      const cloth = world.use(new Cloth({ object, damping: 5, pinned: ({ y }) => y > 0.999 }));
      run(world, 240);
      return cloth;
    });
    for (const { particleCount, mass, body } of results) {
      expect([particleCount, mass]).toEqual([25, 1]);
      expectVector(body.position, results[0].body.position, 0.01);
    }
  });

  it('gets a geometry of its own if another cloth has that one', () => {
    const [world, first] = [new World(), sheet(4)];
    const second = first.clone().translateX(5);
    world.use(new Cloth({ object: first }));
    for (let frame = 0; frame < 20; frame++) world.update(1 / 60);
    const cloth = world.use(new Cloth({ object: second }));
    expect(second.geometry).not.toBe(first.geometry);
    expectVector(cloth.body.position, vec(5, 3), 1e-6);
  });

  it('leaves alone a mesh of its scene that has the same geometry', () => {
    const object = sheet(4);
    const [{ geometry }, scene] = [object, new Group().add(object, object.clone())];
    new World().use(new Cloth({ object }));
    expect(scene.children.map((child) => child.geometry === geometry)).toEqual([false, true]);
  });

  it('welds equal vertices wherever they lie', () => {
    for (const size of [0.5, 1, 2, 10]) {
      for (const cells of [8, 16, 25, 32]) {
        const object = meshAt(new PlaneGeometry(size, size, cells, cells).toNonIndexed());
        expect(new Cloth({ object }).particleCount).toBe((cells + 1) ** 2);
      }
    }
  });

  it('is pinned by an attribute', () => {
    const object = sheet(3);
    object.geometry.setAttribute('_pin', new BufferAttribute(Uint8Array.of(255, 0, 200, 0, 0, 100, 0, 0, 0), 1, true));
    expect(new Cloth({ object, pinned: '_PIN' }).pinned).toEqual([0, 2]);
  });
});

describe('a cape', () => {
  function skin(geometry: BufferGeometry, skeleton: Skeleton, parent: Group) {
    const { count } = geometry.attributes.position;
    geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(4 * count), 4));
    geometry.setAttribute(
      'skinWeight',
      new BufferAttribute(
        Float32Array.from({ length: 4 * count }, (_, at) => +(at % 4 === 0)),
        4,
      ),
    );
    const mesh = new SkinnedMesh(geometry);
    parent.add(mesh).updateMatrixWorld(true);
    mesh.bind(skeleton);
    return mesh;
  }

  /** A pillar with a radius of 0.2 m, whose cape hangs on its −z side. */
  function makeFigure(world: World) {
    const [model, bone] = [new Group(), new Bone()];
    const skeleton = new Skeleton([bone]);
    model.add(bone);
    // As a loader has the parts of meshes with several materials.
    const [trunk, worn] = model.add(new Group(), new Group()).children.slice(1);
    skin(new CylinderGeometry(0.2, 0.2, 1.6, 12, 8).translate(0, 0.8, 0), skeleton, trunk);
    const object = skin(new PlaneGeometry(0.3, 1, 6, 16).translate(0, 1, -0.22), skeleton, worn);
    return { model, bone, object, cape: world.use(new Cloth({ object, pinned: ({ y }) => y > 1.499 })) };
  }

  it('follows its bones, stays out of its wearer, and is drawn where it is', () => {
    const world = new World();
    const { bone, object, cape } = makeFigure(world);
    for (let frame = 0; frame < 120; frame++) {
      bone.rotation.x = Math.min(frame / 60, 0.6);
      world.update(1 / 60);
    }
    world.syncObjects(1);
    expectVector(cape.getParticlePosition(3), vec(0, 1.5, -0.22).applyEuler(bone.rotation), 1e-5);
    pointsOf(cape).forEach((point, vertex) => {
      expectVector(drawnAt(object, vertex), point, 1e-4);
      expect(bone.worldToLocal(point).setY(0).length()).toBeGreaterThan(0.19);
    });
  });

  it('moves alike at a low frame rate on a figure that is moved by hand', () => {
    const [slow, fast] = [20, 60].map((rate) => {
      const world = new World();
      const { model, cape } = makeFigure(world);
      for (let frame = 1; frame <= rate; frame++) {
        model.position.z = (5 * frame) / rate;
        world.update(1 / rate);
      }
      return cape.body.position;
    });
    expectVector(slow, fast, 0.01);
  });

  it('moves alike at any frame rate on a character, and goes with a teleport', () => {
    const [slow, fast] = [30, 144].map((rate) => {
      const world = new World();
      addFloor(world);
      const { model, cape } = makeFigure(world);
      const character = world.use(new CharacterController({ object: model }));
      character.walk(vec(0, 0, 3));
      while (world.stepCount < 60) world.update(1 / rate);
      return { world, character, cape };
    });
    expectVector(fast.cape.body.position, slow.cape.body.position, 0.01);
    slow.character.teleport(vec(100));
    run(slow.world, 1);
    expect(slow.cape.body.position.distanceTo(vec(100, 1))).toBeLessThan(1);
    expect(slow.cape.getVelocity().length()).toBeLessThan(5);
  });
});

describe('bad input', () => {
  const broken = sheet(3);
  broken.geometry.attributes.position.setX(4, NaN);
  const misnumbered = meshAt(new PlaneGeometry().setIndex([0, 1, 9]));
  const open = meshAt(new CylinderGeometry(1, 1, 1, 8, 1, true));

  it.each([
    [() => new Cloth({ object: new Group() }), InvalidMeshError, /no triangle/],
    [() => new Cloth({ object: new Mesh(new BufferGeometry()) }), InvalidMeshError, /no triangle/],
    [() => new Cloth({ object: broken }), InvalidMeshError, /vertex 4/],
    [() => new Cloth({ object: misnumbered }), InvalidMeshError, /index names vertex 9/],
    [() => new Cloth({ object: new InstancedMesh(new PlaneGeometry(), undefined, 1) }), InvalidMeshError, /instances/],
    [() => new Cloth({ object: sheet(317) }), RangeError, /100000/],
    [() => new Cloth({ object: sheet(3), mass: 0 }), RangeError, /mass/],
    [() => new Cloth({ object: sheet(3), pinned: 'nothing' }), PhysicsError, /no attribute "nothing"/],
    [() => new Cloth({ object: sheet(3), pinned: [9] }), RangeError, /each index/],
    [() => new Cloth({ object: new SkinnedMesh(new PlaneGeometry()) }), InvalidMeshError, /lacks a skeleton/],
    [() => new Cloth({}), PhysicsError, /object must be/],
    [() => new SoftBody({ object: sheet(3) }), InvalidMeshError, /encloses nothing/],
    [() => new SoftBody({ object: open, inflation: 1 }), InvalidMeshError, /open along 16 edges/],
    [() => new Rope({ from: vec(), to: vec(2), length: 1 }), RangeError, /does not reach/],
    [() => new Rope({ from: vec(), to: vec() }), RangeError, /distance between its ends/],
    [() => new Rope({ from: vec(), to: 5 }), PhysicsError, /to must be a point/],
  ])('is refused by name: %#', (make, Kind, message) => {
    expect(make).toThrow(Kind);
    expect(make).toThrow(message);
  });

  it('leaves the mesh as it was', () => {
    const object = sheet(3);
    const { position } = object.geometry.attributes;
    expect(() => new Cloth({ object, wearer: 1 })).toThrow(PhysicsError);
    expect(object.geometry.attributes.position).toBe(position);
  });
});
