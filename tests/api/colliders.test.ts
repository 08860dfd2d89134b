import { Body, BoxCollider, CapsuleCollider, ConeCollider, ConvexCollider, CylinderCollider } from 'clatter';
import { HeightfieldCollider, InvalidMeshError, MeshCollider, PlaneCollider, SphereCollider } from 'clatter';
import { BoxGeometry, CapsuleGeometry, Mesh, MeshBasicMaterial, PlaneGeometry, Raycaster, SphereGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, addStatic, ball, boxMesh, cube, DOWN, expectNear, expectVector, GRAVITY } from './support.js';
import { geometryOf, makeWorld, run, turn, vec, weightless } from './support.js';

const flatField = () => new HeightfieldCollider({ heights: Array(9).fill(Array(9).fill(0)), cellSize: 1 });
const flatMesh = () => new MeshCollider({ geometry: new PlaneGeometry(8, 8, 4, 4).rotateX(-Math.PI / 2) });

describe('shapes', () => {
  const solids = {
    sphere: () => new SphereCollider({ radius: 0.5 }),
    box: () => new BoxCollider({ size: vec(1, 1, 1) }),
    capsule: () => new CapsuleCollider({ radius: 0.5, length: 1, rotation: turn(vec(1), Math.PI / 2) }),
    cylinder: () => new CylinderCollider({ radius: 0.5, height: 1 }),
    cone: () => new ConeCollider({ radius: 0.5, height: 1 }),
    convex: () => ConvexCollider.fromGeometry(new BoxGeometry()),
  };
  const grounds = {
    plane: () => new PlaneCollider(),
    heightfield: flatField,
    mesh: flatMesh,
    box: () => new BoxCollider({ size: vec(8, 1, 8), offset: vec(0, -0.5, 0) }),
  };

  for (const [groundShape, makeGround] of Object.entries(grounds)) {
    it.each(Object.entries(solids))(`rests a %s on a ${groundShape}`, (shape, makeSolid) => {
      const world = makeWorld();
      const ground = addStatic(world, makeGround());
      const body = world.addBody(new Body({ position: vec(0.2, 1, 0.3), colliders: [makeSolid()] }));
      run(world, 180);
      expect([body.colliders[0].shape, ground.colliders[0].shape]).toEqual([shape, groundShape]);
      expectNear(body.position.y, 0.5, 0.005);
      expect(body.isSleeping).toBe(true);
    });
  }

  it('has the documented defaults and dimensions', () => {
    const box = new BoxCollider({ size: vec(2, 4, 6) });
    expect(box).toMatchObject({ friction: 0.5, restitution: 0, rollingResistance: 0, sensor: false, offset: vec() });
    expect(box).toMatchObject({ collisionGroups: 1, collidesWith: 0xffffffff, halfExtents: vec(1, 2, 3) });
    expect(solids.capsule()).toMatchObject({ radius: 0.5, length: 1 });
    expect(solids.cone()).toMatchObject({ radius: 0.5, height: 1 });
  });

  it('gives planes, heightfields and meshes no weight, and no contact with each other', () => {
    for (const surface of [new PlaneCollider(), flatField(), flatMesh()]) {
      expect(surface.massProperties({ density: 1 })).toBeUndefined();
      expect([surface.canCollideWith(flatMesh()), surface.canCollideWith(solids.box())]).toEqual([false, true]);
    }
  });

  it("refuses a mesh on a dynamic body, and suggests 'convex'", () => {
    const scenery = new Body({ type: 'static', colliders: [flatMesh()] });
    expect(() => Body.fromObject(boxMesh(), { collider: 'mesh' })).toThrow(/'convex'/);
    expect(() => ball(1).addCollider(flatMesh())).toThrow(/'convex'/);
    expect(() => scenery.setType('dynamic')).toThrow(/'convex'/);
  });

  it('merges the faces of a hull, and drops its inner points', () => {
    const hull = ConvexCollider.fromGeometry(new BoxGeometry(2, 2, 2, 3, 3, 3));
    expect([hull.vertices.length, hull.faces.length, hull.edges.length]).toEqual([8, 6, 12]);
    for (const { indices, normal, distance } of hull.faces) {
      for (const index of indices) expectNear(hull.vertices[index].dot(normal), distance, 1e-6);
    }
    expectNear(Body.fromObject(new Mesh(hull.toGeometry())).mass, 8000, 1e-6);
  });

  it('simplifies a hull of many points', () => {
    const hull = ConvexCollider.fromGeometry(new SphereGeometry(1, 128, 64));
    expect(hull.vertices.length).toBeLessThanOrEqual(128);
    expectNear(hull.massProperties({ density: 1 })!.mass / ((4 / 3) * Math.PI), 0.95, 0.05);
  });

  it('ignores degenerate and repeated triangles', () => {
    const corners = [-5, 0, -5, -5, 0, 5, 5, 0, 5, 5, 0, -5, 0, 0, 0];
    const junk = Array(10).fill([0, 0, 1, 0, 4, 2, 0, 1, 2]).flat();
    const floor = new MeshCollider({ geometry: geometryOf(corners, [0, 1, 2, 0, 2, 3, ...junk]) });
    const world = makeWorld();
    addStatic(world, floor);
    const dropped = world.addBody(ball(0.25, { position: vec(0, 1, 0) }));
    run(world, 120);
    expectNear(dropped.position.y, 0.25, 0.005);
    expect([floor.triangleCount, floor.toGeometry().index!.count]).toEqual([2, 6]);
  });

  it('refuses a mesh with no area and a hull with no volume', () => {
    const line = geometryOf([0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 1, 2, 0, 0, 1]);
    expect(() => new MeshCollider({ geometry: line })).toThrow(InvalidMeshError);
    expect(() => new ConvexCollider({ points: [vec(), vec(1), vec(1, 0, 1), vec(0, 0, 1)] })).toThrow(InvalidMeshError);
  });

  it('keeps a shared shape until its last body has gone', () => {
    const world = makeWorld();
    const [first, second] = [0, 20].map((x) => addStatic(world, flatMesh(), vec(x)));
    world.removeBody(first);
    addStatic(world, solids.convex(), vec(40));
    world.addBody(first).setPose(vec(0, -1, 0));
    world.removeBody(second);
    expect([0, 20, 40].map((x) => world.castRay(vec(x, 2, 0), DOWN)?.distance)).toEqual([3, undefined, 1.5]);
  });
});

describe('heightfields', () => {
  const slope = (x: number, z: number) => 0.1 * x + 0.2 * z;
  const heights = [-1, 0, 1].map((z) => [-2, -1, 0, 1, 2].map((x) => slope(x, z)));

  it('lays rows along z and columns along x, around its centre', () => {
    const world = makeWorld();
    const field = new HeightfieldCollider({ heights, cellSize: 1 });
    addStatic(world, field);
    expect(field).toMatchObject({ rows: 3, columns: 5, width: 4, depth: 2, thickness: 1 });
    expect(field.heightAt(2, 0)).toBe(heights[2][0]);
    for (const [x, z] of [
      [0, 0],
      [1.7, -0.4],
      [-1.9, 0.8],
    ]) {
      expectNear(world.castRay(vec(x, 5, z), DOWN)?.point.y, slope(x, z), 1e-4);
    }
    expect(field.surfaceHeight(2.1, 0)).toBeUndefined();
  });

  it('splits its cells the same way for rays, heights and drawing', () => {
    const world = makeWorld();
    const field = new HeightfieldCollider({
      heights: [
        [0, 1, 0],
        [2, 0, 3],
        [0, 5, 1],
      ],
      cellSize: 2,
    });
    addStatic(world, field);
    const drawn = new Mesh(field.toGeometry(), new MeshBasicMaterial());
    expect(field.surfaceHeight(-1, -1)).toBe(0);
    for (let sample = 0; sample < 50; sample++) {
      const above = vec(1.9 * Math.sin(sample), 9, 1.9 * Math.cos(3 * sample));
      const height = field.surfaceHeight(above.x, above.z)!;
      expectNear(world.castRay(above, DOWN)?.point.y, height, 1e-4);
      expectNear(new Raycaster(above, DOWN).intersectObject(drawn)[0].point.y, height, 1e-4);
    }
  });

  it('states both lengths when a row is short', () => {
    const ragged = () =>
      new HeightfieldCollider({ heights: [heights[0], heights[1].slice(1), heights[2]], cellSize: 1 });
    expect(ragged).toThrow(RangeError);
    expect(ragged).toThrow(/has 4 .* has 5/);
  });
});

describe('shorthands', () => {
  const model = () => new Mesh(new BoxGeometry(1, 4, 2).translate(1, 2, 3));

  it.each([
    ['box', { size: vec(1, 4, 2) }],
    ['sphere', { radius: Math.sqrt(21) / 2 }],
    ['capsule', { radius: 1, length: 2 }],
    ['cylinder', { radius: 1, height: 4 }],
    ['cone', { radius: 1, height: 4 }],
  ] as const)('fits a %s to the bounds', (collider, dimensions) => {
    const [fitted] = Body.fromObject(model(), { collider }).colliders;
    expect(fitted).toMatchObject({ shape: collider, offset: vec(1, 2, 3), ...dimensions });
  });

  it('gives a flat box 1 mm of thickness', () => {
    const sheet = new Mesh(new PlaneGeometry(10, 10).rotateX(-Math.PI / 2));
    expectVector(
      (Body.fromObject(sheet, { collider: 'box' }).colliders[0] as BoxCollider).size,
      vec(10, 0.001, 10),
      1e-9,
    );
  });

  it("fits three's capsule", () => {
    const [capsule] = Body.fromObject(new Mesh(new CapsuleGeometry(0.3, 1.2)), { collider: 'capsule' }).colliders;
    expect(capsule).toMatchObject({ radius: expect.closeTo(0.3), length: expect.closeTo(1.2) });
  });
});

describe('materials and filters', () => {
  it('slides by the geometric mean of two frictions', () => {
    const world = makeWorld();
    addFloor(world, { friction: 0.8 });
    const block = world.addBody(cube(1, { position: vec(0, 0.5, 0), velocity: vec(5) }, { friction: 0.2 }));
    run(world, 120);
    expectNear(block.position.x, 25 / (2 * 0.4 * GRAVITY), 0.05);
  });

  it('bounces by the larger restitution', () => {
    const world = weightless();
    addFloor(world);
    const bouncer = world.addBody(ball(0.3, { position: vec(0, 2, 0), velocity: vec(0, -6, 0) }, { restitution: 0.5 }));
    run(world, 60);
    expectNear(bouncer.velocity.y, 3, 0.03);
  });

  it('collides only when the groups match both ways', () => {
    const world = makeWorld();
    const [floor] = addFloor(world, { collisionGroups: 1 << 31, collidesWith: 2 }).colliders;
    const filters = [{ collisionGroups: 2 }, { collisionGroups: 1 }, { collisionGroups: 2, collidesWith: 1 }];
    const balls = filters.map((filter, index) => world.addBody(ball(0.5, { position: vec(2 * index, 1, 0) }, filter)));
    run(world, 60);
    expect(balls.map((body) => body.position.y > 0)).toEqual([true, false, false]);
    expect(balls.map((body) => body.colliders[0].canCollideWith(floor))).toEqual([true, false, false]);
  });

  it('carries a sleeping box once the floor becomes a conveyor', () => {
    const world = makeWorld();
    const floor = addFloor(world);
    const parcel = world.addBody(cube(1, { position: vec(0, 0.5, 0) }));
    run(world, 60);
    floor.colliders[0].surfaceVelocity.set(2, 0, 0);
    run(world, 60);
    expectVector(parcel.velocity, vec(2), 0.02);
  });

  it('lets a ball up through a one-way platform, and then holds it', () => {
    const world = makeWorld();
    addFloor(world, { oneWay: vec(0, 1, 0) });
    const jumper = world.addBody(ball(0.25, { position: vec(0, -1, 0), velocity: vec(0, 7, 0) }));
    run(world, 180);
    expectNear(jumper.position.y, 0.25, 0.005);
  });

  it('drops what rests on a collider that becomes a sensor', () => {
    const world = makeWorld();
    const floor = addFloor(world);
    const box = world.addBody(cube(1, { position: vec(0, 0.5, 0) }));
    run(world, 60);
    floor.colliders[0].sensor = true;
    run(world, 60);
    expect(box.position.y).toBeLessThan(-3);
  });

  it('moves and turns one collider on every body that carries it, in every world', () => {
    const shared = new BoxCollider({ size: vec(4, 1, 1) });
    const worlds = [makeWorld(), makeWorld()];
    for (const world of worlds) for (const x of [0, 10]) addStatic(world, shared, vec(x));
    shared.offset.y = 1;
    shared.rotation = turn(vec(0, 0, 1), Math.PI / 2);
    for (const world of worlds)
      for (const x of [0, 10]) expectNear(world.castRay(vec(x, 9, 0), DOWN)?.point.y, 3, 1e-5);
  });

  it('still reaches the other bodies of a shared collider, whichever have left', () => {
    const world = makeWorld();
    const shared = new SphereCollider({ radius: 1 });
    const bodies = [0, 3, 6, 9, 12].map((x) => addStatic(world, shared, vec(x)));
    for (const index of [2, 4, 0]) world.removeBody(bodies[index]);
    shared.offset.y = 1;
    expect([3, 9].map((x) => world.castRay(vec(x, 9, 0), DOWN)?.distance)).toEqual([7, 7]);
  });

  it('leaves mass alone as colliders come and go', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1, { mass: 2 }));
    const arm = body.addCollider(new SphereCollider({ radius: 1, offset: vec(5) }));
    expect(world.castRay(vec(5, 5, 0), DOWN)?.collider).toBe(arm);
    body.removeCollider(arm);
    expect([world.castRay(vec(5, 5, 0), DOWN), body.mass, body.colliders.length]).toEqual([undefined, 2, 1]);
  });
});
