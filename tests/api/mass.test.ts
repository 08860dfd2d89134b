import { Body, BoxCollider, CapsuleCollider, InvalidMassError, InvalidMeshError, MassProperties } from 'clatter';
import { PlaneCollider, SphereCollider, Voxels } from 'clatter';
import { BoxGeometry, CapsuleGeometry, ConeGeometry, CylinderGeometry, Group, Matrix3, Mesh } from 'three';
import { SphereGeometry, TorusGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { boxMesh, expectAll, expectNear, expectVector, openBox, turn, vec } from './support.js';

function expectSame(actual: MassProperties | undefined, expected: MassProperties, share: number) {
  expectNear(actual?.mass, expected.mass, share * expected.mass);
  expectVector(actual?.centerOfMass, expected.centerOfMass, share);
  expectAll(actual!.inertia.elements, expected.inertia.elements, share * Math.max(...expected.inertia.elements));
}

const diagonal = (x: number, y: number, z: number) => new Matrix3(x, 0, 0, 0, y, 0, 0, 0, z);

describe('MassProperties', () => {
  it('has the closed forms, in 64 bits', () => {
    expectSame(
      MassProperties.box(vec(0.1, 0.2, 0.3), 12, vec(1)),
      new MassProperties(12, vec(1), diagonal(0.13, 0.1, 0.05)),
      1e-14,
    );
    expectSame(MassProperties.sphere(0.3, 2), new MassProperties(2, vec(), diagonal(0.072, 0.072, 0.072)), 1e-14);
  });

  it.each([
    ['sphere', new SphereGeometry(0.5, 192, 96), MassProperties.sphere(0.5, 7)],
    ['capsule', new CapsuleGeometry(0.3, 1, 48, 192), MassProperties.capsule(0.3, 1, 7)],
    ['cylinder', new CylinderGeometry(0.3, 0.3, 2, 192), MassProperties.cylinder(0.3, 2, 7)],
    ['cone', new ConeGeometry(0.4, 2, 192), MassProperties.cone(0.4, 2, 7)],
  ])("agrees with three's %s geometry", (_, geometry, exact) => {
    expectSame(MassProperties.fromMesh(geometry, { mass: 7 }), exact, 1e-3);
  });

  it('integrates a concave mesh', () => {
    const torus = MassProperties.fromMesh(new TorusGeometry(1, 0.25, 128, 256), { density: 1 });
    expectNear(torus.mass / (2 * Math.PI ** 2 * 0.25 ** 2), 1, 1e-3);
  });

  it('combines, places and rescales without changing the originals', () => {
    const half = MassProperties.box(vec(1, 1, 1), 3);
    const whole = half.placed(vec(-0.5)).combine(half.placed(vec(0.5)));
    expectSame(whole, MassProperties.box(vec(2, 1, 1), 6), 1e-12);
    const upright = whole.placed(vec(0, 4, 0), turn(vec(0, 0, 1), Math.PI / 2)).withMass(1);
    expectSame(upright, MassProperties.box(vec(1, 2, 1), 1, vec(0, 4, 0)), 1e-12);
    expectSame(half, MassProperties.box(vec(1, 1, 1), 3), 0);
  });

  it('lowers the centre of a hull with ballast', () => {
    const hull = MassProperties.fromMesh(new BoxGeometry(2, 1, 6), { mass: 4500 });
    const boat = new Body({
      object: boxMesh(),
      massProperties: hull.combine(MassProperties.point(1500, vec(0, -0.8, 0))),
    });
    expectNear(boat.mass, 6000, 1e-9);
    expectVector(boat.worldCenterOfMass, vec(0, -0.2, 0));
  });

  it('weighs cells as the solid that they make', () => {
    expectSame(
      MassProperties.fromCells([vec(-0.5), vec(0.5)], 1, { density: 3 }),
      MassProperties.box(vec(2, 1, 1), 6),
      1e-12,
    );
  });

  it('says what is wrong with a mesh', () => {
    expect(() => MassProperties.fromMesh(openBox(), { mass: 1 })).toThrow(/4 boundary edges/);
    expect(() => MassProperties.fromMesh(new BoxGeometry().scale(-1, 1, 1), { mass: 1 })).toThrow(/inward/);
  });

  it('takes its options for a cracked mesh in either argument', () => {
    const cracked = new BoxGeometry();
    cracked.attributes.position.setX(0, 0.5001);
    expect(() => MassProperties.fromMesh(cracked)).toThrow(InvalidMeshError);
    for (const options of [{ weldTolerance: 1e-3 }, { allowOpenMesh: true }]) {
      expectNear(MassProperties.fromMesh(cracked, { density: 1, ...options }).mass, 1, 1e-3);
      expectNear(MassProperties.fromMesh(cracked, { density: 1 }, options).mass, 1, 1e-3);
    }
  });

  it.each([
    ['no mass', () => new MassProperties(0, vec(), new Matrix3())],
    ['a centre that is not finite', () => new MassProperties(1, vec(NaN), new Matrix3())],
    ['a lopsided tensor', () => new MassProperties(1, vec(), new Matrix3(1, 0.5, 0, 0, 1, 0, 0, 0, 1))],
    ['a negative moment', () => new MassProperties(1, vec(), diagonal(1, -1, 1))],
    ['a negative moment off the axes', () => new MassProperties(1, vec(), new Matrix3(1, 2, 0, 2, 1, 0, 0, 0, 1))],
    ['a body that is a point', () => new Body({ massProperties: MassProperties.point(1, vec()) })],
    [
      'a body that is a line',
      () => new Body({ massProperties: MassProperties.point(1, vec(1, 2, 3)).combine(MassProperties.point(1)) }),
    ],
    ['a body with nothing to weigh', () => new Body({ mass: 1 })],
    [
      'a body of sensors and planes',
      () => new Body({ colliders: [new PlaneCollider(), new SphereCollider({ radius: 1, sensor: true })] }),
    ],
    ['an object with no meshes', () => Body.fromObject(new Group())],
  ])('refuses %s', (_, make) => {
    expect(make).toThrow(InvalidMassError);
  });
});

describe('weighing a body', () => {
  it('shares a total mass among its solid colliders by volume', () => {
    const bar = new CapsuleCollider({ radius: 0.03, length: 0.8, rotation: turn(vec(0, 0, 1), Math.PI / 2) });
    const ends = [-0.4, 0.4].map((x) => new SphereCollider({ radius: 0.15, offset: vec(x) }));
    const halo = new BoxCollider({ size: vec(5, 5, 5), offset: vec(3), sensor: true });
    const parts = [bar, ...ends].map((collider) => collider.massProperties({ density: 1 })!);
    const dumbbell = new Body({ colliders: [bar, ...ends, halo], mass: 12 });
    expectSame(dumbbell.massProperties, parts.reduce((sum, part) => sum.combine(part)).withMass(12), 1e-12);
    expectVector(dumbbell.worldCenterOfMass, vec());
    expect(dumbbell.mass).toBe(12);
  });

  it('lets mass override massProperties', () => {
    expectSame(
      new Body({ massProperties: MassProperties.sphere(1, 2), mass: 8 }).massProperties,
      MassProperties.sphere(1, 8),
      1e-12,
    );
  });

  it('weighs every mesh of a group in its frame, with scale baked in', () => {
    const group = new Group().add(boxMesh(vec(1, 1, 1), vec(0.5)), boxMesh(vec(1, 1, 1), vec(1.5)));
    group.position.set(4, 5, 6);
    group.rotation.set(1, 2, 3);
    group.scale.set(1, 3, 1);
    expectSame(
      Body.fromObject(group, { density: 2 }).massProperties,
      MassProperties.box(vec(2, 3, 1), 12, vec(1)),
      1e-9,
    );
  });

  it('falls back on solid colliders only when the mesh is open', () => {
    expectNear(Body.fromObject(new Mesh(openBox()), { collider: 'box' }).mass, 1000, 1e-9);
    expectNear(Body.fromObject(boxMesh(), { collider: 'sphere' }).mass, 1000, 1e-9);
    expect(() => Body.fromObject(new Mesh(openBox()))).toThrow(InvalidMeshError);
  });
});

describe('Voxels', () => {
  it.each([
    ['with', new BoxGeometry()],
    ['without', openBox()],
  ])('fills a unit cube %s its lid', (_, geometry) => {
    const voxels = Voxels.fromGeometry(geometry, { cellSize: 0.1 });
    expect(voxels.cells).toHaveLength(1000);
    expectVector(voxels.cells[0], vec(-0.45, -0.45, -0.45));
    expectAll([voxels.cellSize, voxels.cellVolume, voxels.volume], [0.1, 0.001, 1], 1e-12);
    expectSame(voxels.massProperties({ mass: 6 }), MassProperties.box(vec(1, 1, 1), 6), 1e-9);
  });

  it('weighs an open object, and stays with its body', () => {
    const body = Body.fromObject(new Mesh(openBox()), { shape: 'voxels', density: 500 });
    expect(body.voxels?.cellSize).toBe(1 / 16);
    expectNear(body.mass, 500, 1e-6);
  });

  it('refuses a grid beyond the limit', () => {
    const tooFine = () => Voxels.fromGeometry(new BoxGeometry(), { cellSize: 0.001 });
    expect(tooFine).toThrow(RangeError);
    expect(tooFine).toThrow(/16777216.*cellSize/);
  });
});
