// Combine modes, a mesh's materials, and which triangle was touched.
import { HeightfieldCollider, MeshCollider, SphereCollider } from 'clatter';
import { CharacterController, RaycastVehicle } from 'clatter/game';
import { BoxGeometry, DoubleSide, Mesh, MeshBasicMaterial, PlaneGeometry, Raycaster, TorusKnotGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { add, anyTurn, box, random } from './props.js';
import { addFloor, addStatic, ball, cube, DOWN, expectNear, GRAVITY, makeWorld, run, vec } from './support.js';

/** The coefficient of friction that slows a body in the next steps. */
function frictionOn(world, body, steps = 10) {
  const before = body.velocity.length();
  run(world, steps);
  return (before - body.velocity.length()) / (GRAVITY * steps * world.timestep);
}

/** The share of its speed with which a ball comes back. */
function bounceAt(world, x, material = {}) {
  const body = world.addBody(ball(0.1, { position: vec(x, 0.5), velocity: vec(0, -6), gravityScale: 0 }, material));
  run(world, 12);
  return body.velocity.y / 6;
}

describe('combine modes', () => {
  it.each([
    [undefined, undefined, 0.4, 0.8],
    ['average', undefined, 0.5, 0.5],
    [undefined, 'min', 0.2, 0.2],
    ['max', undefined, 0.8, 0.8],
    ['multiply', undefined, 0.16, 0.16],
    ['multiply', 'max', 0.8, 0.8],
    ['max', 'min', 0.2, 0.2],
    ['average', 'min', 0.5, 0.5],
  ] as const)(
    '%s on %s mix 0.2 and 0.8 to a friction of %d and a restitution of %d',
    (own, other, friction, bounce) => {
      const [rough, springy] = [makeWorld(), makeWorld()];
      addFloor(rough, { friction: 0.8, frictionCombine: other });
      const crate = rough.addBody(
        cube(1, { position: vec(0, 0.5), velocity: vec(9) }, { friction: 0.2, frictionCombine: own }),
      );
      run(rough, 5);
      expectNear(frictionOn(rough, crate), friction, 0.01);
      addFloor(springy, { restitution: 0.8, restitutionCombine: other });
      expectNear(bounceAt(springy, 0, { restitution: 0.2, restitutionCombine: own }), bounce, 0.01);
    },
  );

  it('can be changed, and are checked', () => {
    const world = makeWorld();
    addFloor(world, { friction: 0 });
    const crate = world.addBody(cube(1, { position: vec(0, 0.5), velocity: vec(9) }));
    run(world, 5);
    crate.colliders[0].frictionCombine = 'max';
    expectNear(frictionOn(world, crate), 0.5, 0.02);
    expect(() => (crate.colliders[0].frictionCombine = 'most' as never)).toThrow(/frictionCombine.*"average"/);
    expect([crate.colliders[0].frictionCombine, crate.colliders[0].restitutionCombine]).toEqual(['max', undefined]);
  });
});

/** Lanes 4 m wide side by side along x, from -6 to 6, each a group. */
function lanes() {
  const geometry = new PlaneGeometry(400, 12, 1, 3).rotateX(-Math.PI / 2).rotateY(Math.PI / 2);
  times(3, (n) => geometry.addGroup(6 * n, 6, n));
  return geometry;
}

const MATERIALS = [{ friction: 0.02, userData: { name: 'ice' } }, undefined, { friction: 0.98, restitution: 0.6 }];

describe("a mesh's materials", () => {
  it("give each group its friction and its bounce, and leave the rest to the collider's", () => {
    const world = makeWorld();
    const [track] = world.addBody(new Mesh(lanes()), {
      type: 'static',
      collider: 'mesh',
      materials: MATERIALS,
      friction: 0.18,
    }).colliders as MeshCollider[];
    expect(track.materials.map(({ userData }) => userData)).toEqual([{ name: 'ice' }, {}, {}]);
    [0.1, 0.3, 0.7].forEach((friction, n) => {
      expectNear(bounceAt(world, 4 * n - 3), n === 2 ? 0.6 : 0, 0.01);
      const crate = add(world, [box(1, 0.2, 1)], { position: vec(4 * n - 4.5, 0.1), velocity: vec(0, 0, 9) });
      run(world, 5);
      expectNear(frictionOn(world, crate), friction, 0.01);
    });
  });

  it('change under a crate that slides from one to the next', () => {
    const world = makeWorld();
    addStatic(world, new MeshCollider({ geometry: lanes(), materials: MATERIALS }));
    const crate = add(world, [box(0.2, 0.05, 0.2)], { position: vec(-4, 0.025), velocity: vec(5) });
    run(world, 120);
    // Its kinetic energy goes into 2 m of ice, and then the ordinary lane.
    expectNear(crate.position.x, -2 + (12.5 / GRAVITY - 0.1 * 2) / 0.5, 0.06);
  });

  it('turn a crate that has one side on ice', () => {
    const world = makeWorld();
    addStatic(world, new MeshCollider({ geometry: lanes(), materials: MATERIALS }));
    const crate = add(world, [box(1, 0.1, 1)], { position: vec(-2, 0.05), velocity: vec(0, 0, 8) });
    run(world, 6);
    // Half of its weight is on each side, 0.5 m from the middle, and its radius of gyration squared is 1/6 m².
    expectNear(crate.angularVelocity.y, 0.5 * (0.5 - 0.1) * GRAVITY * 0.5 * 6 * 0.1, 0.06);
  });

  it('hold on the faces of a closed block', () => {
    const world = makeWorld();
    const materials = [undefined, undefined, { friction: 0.02 }];
    addStatic(world, new MeshCollider({ geometry: new BoxGeometry(40, 1, 40), materials }), vec(0, -0.5));
    const crate = world.addBody(cube(1, { position: vec(0, 0.5), velocity: vec(5) }));
    run(world, 5);
    expectNear(frictionOn(world, crate), 0.1, 0.01);
  });

  it('are checked', () => {
    const make = (materials) => () => new MeshCollider({ geometry: lanes(), materials });
    expect(make([{}, { friction: -1 }])).toThrow(/materials\[1\]\.friction/);
    expect(make({ friction: 1 })).toThrow(/materials must be an array/);
  });

  it('are named by contacts, events, wheels and feet, and a tyre grips by them', () => {
    const world = makeWorld();
    addStatic(world, new MeshCollider({ geometry: lanes(), materials: MATERIALS }));
    const heard = [];
    world.on('contactBegin', (event) => heard.push(event.materialIndex));
    const crate = world.addBody(cube(0.5, { position: vec(0, 0.3, -20) }));
    const hero = world.use(new CharacterController({ position: vec(4, 0.1, -20) }));
    const cars = [-4, 0].map((x) => {
      const chassis = add(world, [box(1.6, 0.4, 3)], { position: vec(x, 0.7), mass: 1000 });
      const wheels = times(4, (n) => ({
        position: vec(n & 1 ? 0.8 : -0.8, -0.3, n & 2 ? 1.2 : -1.2),
        radius: 0.35,
        driven: true,
      }));
      return world.use(new RaycastVehicle({ chassis, wheels }));
    });
    run(world, 25);
    expect(heard).toEqual([1]);
    expect(new Set(crate.contacts.map((contact) => contact.materialIndex))).toEqual(new Set([1]));
    expect([hero.ground?.materialIndex, hero.ground?.faceIndex >> 1]).toEqual([2, 2]);
    expect(cars.map(({ wheels }) => [wheels[0].materialIndex, wheels[0].faceIndex >> 1])).toEqual([
      [0, 0],
      [1, 1],
    ]);
    for (const car of cars) car.throttle = 1;
    run(world, 60);
    expect(cars[0].chassis.velocity.length()).toBeLessThan(0.7 * cars[1].chassis.velocity.length());
  });
});

describe('a hit names the face that a Raycaster does', () => {
  function compare(mesh: Mesh, collider, next: () => number) {
    const world = makeWorld();
    mesh.position.set(next(), next(), next());
    mesh.quaternion.copy(anyTurn(next));
    mesh.updateMatrixWorld();
    world.addBody(mesh, { type: 'static', collider });
    const probe = new SphereCollider({ radius: 1e-3 });
    let hits = 0;
    for (let ray = 0; ray < 200; ray++) {
      const origin = mesh.localToWorld(vec(4 * next() - 2, 5, 4 * next() - 2));
      const direction = DOWN.clone()
        .add(vec(next(), 0, next()).multiplyScalar(0.1))
        .normalize()
        .applyQuaternion(mesh.quaternion);
      const [expected] = new Raycaster(origin, direction).intersectObject(mesh);
      const hit = world.castRay(origin, direction);
      expect([hit?.faceIndex, hit?.materialIndex]).toEqual([expected?.faceIndex, expected?.face.materialIndex]);
      // Near an edge, a ball may touch the next triangle first.
      if (!hit || Math.min(...expected.barycoord) < 0.1) continue;
      const above = hit.point.clone().addScaledVector(hit.normal, 0.005);
      expect(world.closestPoint(above).faceIndex).toBe(hit.faceIndex);
      expect(world.castShape(probe, above, hit.normal.clone().negate()).faceIndex).toBe(hit.faceIndex);
      hits++;
    }
    expect(hits).toBeGreaterThan(10);
  }

  const material = new MeshBasicMaterial({ side: DoubleSide });

  it.each(['indexed', 'not indexed'])(
    'on a mesh that is %s, with groups, gaps and triangles that are dropped',
    (kind) => {
      const indexed = new TorusKnotGeometry(1, 0.4, 40, 6);
      for (let n = 0; n < 400; n += 7) indexed.index.setX(3 * n, indexed.index.getX(3 * n + 1));
      const geometry = kind === 'indexed' ? indexed : indexed.toNonIndexed();
      [
        [900, 540, 1],
        [30, 300, 2],
        [420, 480, 0],
      ].forEach(([start, count, index]) => geometry.addGroup(start, count, index));
      geometry.setDrawRange(60, 1200);
      const mesh = new Mesh(geometry, [material, material, material]);
      mesh.scale.x = -1.2;
      compare(mesh, 'mesh', random(1));
    },
  );

  it('on a heightfield with holes', () => {
    const next = random(2);
    const heights = times(9, () => times(12, () => (next() < 0.05 ? null : 0.3 * next())));
    const terrain = new HeightfieldCollider({ heights, cellSize: 0.5 });
    compare(new Mesh(terrain.toGeometry(), material), terrain, next);
  });

  it('and none on a solid', () => {
    const world = makeWorld();
    addFloor(world);
    expect(world.castRay(vec(0, 1), DOWN)).not.toHaveProperty('faceIndex');
  });
});
