// What saved states share with each other, and what plugins add to them.
import { Body, BoxCollider, CapsuleCollider, HingeJoint, PhysicsError, WorldState } from 'clatter';
import { Group } from 'three';
import { describe, expect, it } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { Random } from './random-shapes.js';
import { describeWorld, Sandbox } from './sandbox.js';
import { addStatic, ball, boxMesh, DOWN, expectVector, makeWorld, run, vec } from './support.js';

// The sandbox gives every kind of joint the same options.
allowWrongOptions();

const tile = () => new BoxCollider({ size: vec(0.4, 0.4, 0.4) });
const spot = (index) => vec(10 + (index % 100), 0, Math.floor(index / 100));

/** Twenty falling balls, spread evenly among the scenery in the order of adding. */
function level(tiles) {
  const world = makeWorld();
  const scenery = Array.from({ length: tiles }, (_, index) => {
    if (index % (tiles / 20) === 0) world.addBody(ball(0.1, { position: vec(-index, 9, 0) }));
    return addStatic(world, tile(), spot(index));
  });
  world.fixedStep();
  world.saveState();
  return { world, scenery };
}

describe('a further state', () => {
  it('is the same size among 20 static bodies as among 10,000', () => {
    const [small, large] = [20, 10_000].map((tiles) => {
      const { world } = level(tiles);
      world.fixedStep();
      return world.saveState().byteLength;
    });
    expect(large).toBeLessThan(1.1 * small);
  });

  it('holds the static bodies that are being edited, and soon forgets those that were', () => {
    const { world, scenery } = level(10_000);
    const sizeAfter = (steps, edit = () => {}) => {
      const state = new WorldState();
      run(world, steps, () => (edit(), world.saveState(state)));
      return state.byteLength;
    };
    const quiet = sizeAfter(1);
    expect(sizeAfter(5, () => (scenery[5000].position.y += 1))).toBeLessThan(quiet + 2000);
    expect(sizeAfter(1, () => scenery.forEach((body) => (body.position.y += 1)))).toBeGreaterThan(1e6);
    expect(sizeAfter(130)).toBeLessThan(1.1 * quiet);
  });
});

describe('a restore', () => {
  it('is exact from any of many states, as scenery is edited, added and removed', () => {
    for (let seed = 1; seed <= 4; seed++) {
      const [sandbox, random] = [new Sandbox(seed), new Random(seed)];
      const { world } = sandbox;
      const build = (count) => Array.from({ length: count }, () => addStatic(world, tile(), spot(random.below(900))));
      const rays = Array.from({ length: 900 }, (_, index) => spot(index).setY(9));
      const look = () => [describeWorld(world), rays.map((origin) => world.castRay(origin, DOWN)?.body.id)];
      const history = [];
      build(200);
      for (let turn = 0; turn < 60; turn++) {
        const some = world.bodies.slice(2).filter(() => random.below(3) === 0);
        random.pick([
          () => build(random.below(150)),
          () => world.bodies.length > 100 && some.forEach((body) => world.removeBody(body)),
          () => some.forEach((body) => body.type === 'static' && body.setPose(spot(random.below(900)))),
          () => sandbox.play(seed + turn, 3, 10, () => world.saveState()),
        ])();
        // A query before the save leaves the edited bodies with AABBs that only queries use.
        const seen = look();
        history.push({ seen, state: world.saveState(random.below(4) === 0 ? history.shift()?.state : undefined) });
        if (random.below(2) === 0) continue;
        const earlier = random.pick(history);
        world.restoreState(earlier.state);
        expect(look(), `seed ${seed}, turn ${turn}`).toEqual(earlier.seen);
      }
    }
  });

  it('rewinds the length of a capsule, in every world that has it', () => {
    const [world, other, capsule] = [makeWorld(), makeWorld(), new CapsuleCollider({ radius: 0.5, length: 1 })];
    const [body] = [other, world].map((each) => addStatic(each, capsule)).reverse();
    const state = world.saveState();
    world.removeBody(body);
    capsule.length = 3;
    world.restoreState(state);
    expect(capsule.length).toBe(1);
    for (const each of [world, other]) expect(each.castRay(vec(0, 5, 0), DOWN)?.distance).toBeCloseTo(4);
  });

  it('shows in the live views of a joint', () => {
    const world = makeWorld();
    const hinge = world.addJoint(new HingeJoint({ bodyA: world.addBody(ball(1)), motor: { targetVelocity: 1 } }));
    const { motor } = hinge;
    const state = world.saveState();
    motor.targetVelocity = 2;
    hinge.motor = undefined;
    world.restoreState(state);
    expect([hinge.motor === motor, motor.targetVelocity]).toEqual([true, 1]);
    motor.targetVelocity = 3;
    run(world, 2);
    expect(hinge.bodyA.angularVelocity.x).toBeCloseTo(3);
  });

  it('keeps a body that it makes dynamic again in place as its parent moves', () => {
    const [world, mesh] = [makeWorld(), boxMesh()];
    const parent = new Group().add(mesh);
    const body = world.addBody(mesh, { collider: 'box' });
    body.sleep();
    const state = world.saveState();
    body.setType('static');
    world.restoreState(state);
    parent.position.x = 5;
    world.syncObjects();
    expectVector(mesh.getWorldPosition(vec()), vec(), 1e-9);
  });
});

describe("a plugin's own state", () => {
  const spawner = () => ({
    name: 'spawner',
    count: 0,
    beforeStep(world) {
      if (this.count++ % 3 === 0) world.addBody(new Body({ position: vec(this.count), colliders: [tile()] }));
    },
    saveOwnState(_, previous) {
      return Object.assign(previous ?? {}, { count: this.count });
    },
    restoreOwnState(world, { count }) {
      this.count = count;
      this.stepAtRestore = world.stepCount;
    },
  });

  it("is saved and restored with the world's", () => {
    const world = makeWorld();
    const plugin = world.use(spawner());
    run(world, 4);
    const state = world.saveState();
    run(world, 10);
    const first = describeWorld(world);
    world.restoreState(state);
    expect([plugin.count, plugin.stepAtRestore]).toEqual([4, 4]);
    run(world, 10);
    expect(describeWorld(world)).toBe(first);
  });

  it('is offered for reuse when a state is overwritten', () => {
    const world = makeWorld();
    const offered = [];
    world.use({ name: 'reuse', saveOwnState: (_, previous) => offered.push(previous) });
    world.saveState(world.saveState(new WorldState()));
    expect(offered).toEqual([undefined, 1]);
  });

  it('is left alone if the plugin was not there, or has gone', () => {
    const world = makeWorld();
    const gone = world.use(spawner());
    const state = world.saveState();
    const late = world.use(spawner());
    run(world, 2);
    world.removePlugin(gone);
    world.restoreState(state);
    expect([gone.count, late.count]).toEqual([2, 2]);
  });

  it('may throw, which spoils only the state that was being saved, and stops no restore', () => {
    const world = makeWorld();
    const fail = () => {
      throw new Error('mine');
    };
    const faulty = world.use({ name: 'faulty', saveOwnState: () => 0, restoreOwnState: fail });
    const plugin = world.use(spawner());
    const [state, spoiled] = [world.saveState(), world.saveState()];
    run(world, 2);
    expect(() => world.restoreState(state)).toThrow('mine');
    expect([world.stepCount, plugin.count]).toEqual([0, 0]);
    faulty.saveOwnState = fail;
    expect(() => world.saveState(spoiled)).toThrow('mine');
    expect(() => world.restoreState(spoiled)).toThrow(PhysicsError);
  });
});
