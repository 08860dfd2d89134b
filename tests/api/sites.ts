// Small seeded scenes, each of which can be built and played at its own place in any world that has a floor at y = 0.
import * as clatter from 'clatter';
import { Ragdoll } from 'clatter/game';
import { PlaneGeometry, type Vector3 } from 'three';
import { anyTurn, box, random } from './props.js';
import { vec } from './support.js';

/** What a scene is built with. A scene yields its edits one by one, so that several can be built in turns. */
export class Site {
  readonly bodies: clatter.Body[] = [];
  readonly next: () => number;
  /** What is done before each step, given how many the scene has had. */
  script: (age: number) => unknown = () => {};

  constructor(
    readonly world: clatter.World,
    readonly floor: clatter.Body,
    readonly origin: Vector3,
    seed: number,
  ) {
    this.next = random(Math.imul(seed, 0x9e3779b9));
  }

  between = (low: number, high: number) => low + (high - low) * this.next();
  count = (low: number, high: number) => Math.floor(this.between(low, high + 1));
  pick = <T>(items: readonly T[]) => items[this.count(0, items.length - 1)];
  vector = (reach: number) => vec(...[0, 1, 2].map(() => this.between(-reach, reach)));
  at = (x = 0, y = 0, z = 0) => vec(x, y, z).add(this.origin);

  /** Any convex shape that reaches about `size` from its middle. */
  collider(size: number, options: clatter.ColliderOptions = {}) {
    const [x, y, z] = [0, 1, 2].map(() => size * this.between(0.5, 1));
    return this.pick<() => clatter.Collider>([
      () => new clatter.SphereCollider({ radius: x, ...options }),
      () => box(2 * x, 2 * y, 2 * z, options),
      () => new clatter.CapsuleCollider({ radius: x / 2, length: y, ...options }),
      () => new clatter.CylinderCollider({ radius: x, height: y, ...options }),
      () => new clatter.ConvexCollider({ points: Array.from({ length: 12 }, () => this.vector(size)), ...options }),
    ])();
  }

  add(colliders: clatter.Collider | clatter.Collider[], position: Vector3, options: clatter.BodyOptions = {}) {
    const body = this.world.addBody(new clatter.Body({ colliders: [colliders].flat(), position, ...options }));
    this.bodies.push(body);
    return body;
  }

  /** Drops props on to a square that reaches `reach` from the middle. */
  *drop(count: number, reach: number, height: number, material: clatter.ColliderOptions = {}) {
    for (let index = 0; index < count; index++) {
      const position = this.at(this.between(-reach, reach), height + 0.2 * index, this.between(-reach, reach));
      yield this.add(this.collider(0.3, material), position, { quaternion: anyTurn(this.next) });
    }
  }
}

const sphere = (radius: number, options = {}) => new clatter.SphereCollider({ radius, ...options });

export const SCENES: Record<string, (site: Site) => Generator> = {
  *stack(site) {
    for (let level = site.count(3, 10); level >= 0; level--) {
      yield site.add(box(0.5, 0.5, 0.5), site.at(site.between(-0.05, 0.05), 0.25 + 0.5 * level), {
        mass: 10 ** site.between(0, 2),
      });
    }
  },

  *coins(site) {
    for (let level = 0, count = site.count(4, 14); level < count; level++) {
      const coin = new clatter.CylinderCollider({ radius: 0.02, height: 0.004 });
      yield site.add(coin, site.at(site.between(-0.002, 0.002), 0.002 + 0.004 * level));
    }
  },

  *chain(site) {
    const [count, breakForce] = [site.count(4, 14), site.pick([Infinity, 2e3])];
    for (let link = 0, bodyA = site.floor; link <= count; link++) {
      const mass = link < count ? 1 : 10 ** site.between(0, 3);
      const bodyB = site.add(box(0.25, 0.1, 0.1), site.at(0.3 * link + 0.15, 3), { mass });
      yield site.world.addJoint(
        new clatter.ConeTwistJoint({ bodyA, bodyB, anchor: site.at(0.3 * link, 3), breakForce }),
      );
      bodyA = bodyB;
    }
  },

  *bridge(site) {
    const count = site.count(4, 9);
    for (let plank = 0, bodyA = site.floor; plank <= count; plank++) {
      const height = (along: number) => 2 - 0.1 * Math.min(along, count - along);
      const position = site.at(0.5 * plank + 0.25, height(plank + 0.5));
      const bodyB = plank < count ? site.add(box(0.4, 0.08, 1), position, { mass: 5 }) : site.floor;
      const anchor = site.at(0.5 * plank, height(plank));
      yield site.world.addJoint(new clatter.HingeJoint({ bodyA, bodyB, anchor, axis: vec(0, 0, 1) }));
      bodyA = bodyB;
    }
    yield* site.drop(3, 0.3, 2.4);
    yield site.add(box(0.6, 0.4, 0.6), site.at(0.25 * count, 2.3), { mass: 10 ** site.between(2, 3.5) });
  },

  *tree(site) {
    const places = [site.at(0, 1.5)];
    yield site.add(site.collider(0.2), places[0], { angularVelocity: site.vector(5) });
    for (let left = site.count(4, 12); left > 0; left--) {
      const parent = site.count(0, places.length - 1);
      const axis = site.vector(1).normalize();
      places.push(places[parent].clone().addScaledVector(axis, 0.4));
      const bodyB = site.add(site.collider(0.15), places.at(-1)!);
      const ends = {
        bodyA: site.bodies[parent],
        bodyB,
        axis,
        anchor: places[parent].clone().lerp(bodyB.position, 0.5),
      };
      const limits = site.pick([undefined, { lower: -0.3, upper: 0.5 }]);
      const motor = site.pick([undefined, { targetVelocity: 2, maxForce: 20 }, { targetPosition: 0.2, frequency: 3 }]);
      yield site.world.addJoint(
        site.pick<() => clatter.Joint>([
          () => new clatter.HingeJoint({ ...ends, limits, motor }),
          () => new clatter.SliderJoint({ ...ends, limits: { lower: -0.1, upper: 0.1 }, motor }),
          () =>
            new clatter.ConeTwistJoint({ ...ends, swingLimit: 0.6, twistLimits: limits, friction: site.count(0, 1) }),
          () => new clatter.FixedJoint(ends),
          () => new clatter.WheelJoint(ends),
          () => new clatter.DistanceJoint({ bodyA: ends.bodyA, bodyB }),
        ])(),
      );
    }
  },

  *ragdolls(site) {
    for (let level = site.count(1, 2); level > 0; level--) {
      const { bodies } = site.world.use(
        new Ragdoll({ position: site.at(0, 2 * level), quaternion: anyTurn(site.next) }),
      );
      yield site.bodies.push(...bodies);
    }
  },

  *balls(site) {
    for (let left = site.count(4, 16); left > 0; left--) {
      const material = { restitution: site.pick([0, 0.5, 0.95, 1]), rollingResistance: site.pick([0, 0.05]) };
      yield site.add(sphere(0.1, material), site.at(0.201 * left, site.pick([0.1, 0.1, 0.6])));
    }
    yield site.add(site.collider(0.1, { restitution: 0.9 }), site.at(-0.5, 0.15), {
      velocity: vec(site.between(1, 9)),
    });
  },

  *terrain(site) {
    const geometry = new PlaneGeometry(8, 8, 10, 10).rotateX(-Math.PI / 2);
    for (let index = 0; index < 121; index++) geometry.attributes.position.setY(index, site.between(0, 0.4));
    yield site.add(new clatter.MeshCollider({ geometry }), site.at(), { type: 'static' });
    yield* site.drop(site.count(5, 20), 1.5, 1);
  },

  *heap(site) {
    yield* site.drop(site.count(30, 60), 0.8, 0.5);
  },

  // The slab has more contacts than there are colours, with the tiles and with its load.
  *hub(site) {
    const cell = (index: number, y: number) => site.at(0.4 * (index % 7) - 1.2, y, 0.4 * Math.floor(index / 7) - 1.2);
    for (let index = 0; index < 28; index++)
      yield site.add(box(0.3, 0.2, 0.3), cell(index + 7, 0.1), { type: 'static' });
    const [bodyA, isJoined] = [site.add(box(3, 0.2, 3), site.at(0, 0.3)), site.next() < 0.4];
    for (let index = 0; index < 49; index++) {
      const bodyB = site.add(site.pick([box(0.2, 0.2, 0.2), sphere(0.1)]), cell(index, site.between(0.5, 0.7)));
      yield isJoined && site.world.addJoint(new clatter.ConeTwistJoint({ bodyA, bodyB, anchor: cell(index, 0.4) }));
    }
  },

  *clump(site) {
    const [spread, shared] = [site.pick([0, 0, 0.4]), site.pick([undefined, site.collider(0.3)])];
    for (let left = site.count(2, 30); left > 0; left--) {
      yield site.add(shared ?? site.collider(0.3), site.at(0, 0.5).add(site.vector(spread)));
    }
    site.script = (age) => age === 3 && site.bodies.forEach((body) => (body.velocity.y -= site.between(0, 40)));
  },

  // Dumbbells start right through a thin shelf of two halves, or through the floor.
  *straddlers(site) {
    for (const x of [-1, 1]) yield site.add(box(2, 0.02, 4), site.at(x, 1), { type: 'static' });
    for (let left = site.count(2, 5); left > 0; left--) {
      const parts = [-0.3, 0.3].map((y) => sphere(0.1, { offset: vec(0, y) }));
      const position = site.at(site.pick([0, 0.5]), site.pick([0, 1]) + site.between(-0.05, 0.05), left - 3);
      yield site.add([box(0.05, 0.6, 0.05), ...parts], position);
    }
  },

  *platform(site) {
    const motion = { velocity: site.vector(0.3), angularVelocity: vec(0, site.between(-2, 2)) };
    const platform = site.add(box(4, 0.2, 4), site.at(0, 1), { type: 'kinematic', ...motion });
    yield* site.drop(site.count(3, 10), 1.5, 1.4);
    site.script = (age) => age === 50 && [platform.velocity, platform.angularVelocity].forEach((it) => it.set(0, 0, 0));
  },

  *belt(site) {
    const surfaceVelocity = vec(site.pick([0.02, 1]));
    yield site.add(box(6, 0.2, 2, { surfaceVelocity }), site.at(0, 0.1), { type: 'static' });
    for (let index = 0; index < 6; index++) yield site.add(box(0.3, 0.3, 0.3), site.at(0.3 * index - 2, 0.35));
  },

  // What the bullets strike leaves its predicted path, and so is swept again.
  *range(site) {
    for (const x of [-3, 3]) yield site.add(box(0.05, 4, 6), site.at(x, 2), { type: 'static' });
    for (let index = 0; index < 12; index++) {
      const target = site.collider(0.12, { restitution: site.pick([0, 0.8]) });
      yield site.add(target, site.at(0.5 * (index % 4), 0.12, 0.3 * Math.floor(index / 4) - 0.3));
    }
    site.script = (age) => {
      if (age % 12 > 0) return;
      const velocity = vec(site.between(30, 120), 0, site.between(-8, 8));
      site.add(sphere(0.08), site.at(-2, 0.12), { velocity, mass: site.between(1, 50) });
    };
  },

  // Joined and loose boxes are woken in the very step after they fall asleep, or by a ball.
  *sleepers(site) {
    for (let index = 0; index < 8; index++) {
      const [bodyA, bodyB] = [site.bodies.at(-1), site.add(box(0.4, 0.4, 0.4), site.at(0.4 * index, 0.2))];
      const anchor = site.at(0.4 * index - 0.2, 0.4);
      yield bodyA && site.next() < 0.7 && site.world.addJoint(new clatter.ConeTwistJoint({ bodyA, bodyB, anchor }));
    }
    const [boxes, isPrompt] = [[...site.bodies], site.next() < 0.7];
    if (site.next() < 0.3) boxes.forEach((body) => body.sleep());
    site.script = (age) => {
      if (isPrompt && boxes[0].isSleeping) site.pick(boxes).applyImpulse(site.vector(20));
      if (age === 60) site.add(sphere(0.2), site.at(site.between(0, 3), 1), { velocity: vec(0, -5) });
      if (age === 80) site.world.removeBody(boxes.pop()!);
    };
  },

  // A heap with some joints is edited in every way that wakes a body or remakes its contacts.
  *edits(site) {
    yield* site.drop(site.count(8, 16), 0.5, 0.4);
    const { world, bodies } = site;
    const edits: ((body: clatter.Body, other: clatter.Body) => unknown)[] = [
      (body) => body.setPose(site.at(0, 0.7).add(site.vector(0.4)), anyTurn(site.next)),
      (body) => (body.enabled = !body.enabled),
      (body) => body.setType(site.pick(['dynamic', 'dynamic', 'static', 'kinematic'] as const)),
      (body) => body.addCollider(site.collider(0.2, { offset: site.vector(0.2), sensor: site.next() < 0.3 })),
      (body) => body.applyImpulse(site.vector(300)),
      (bodyA, bodyB) => bodyA !== bodyB && world.addJoint(new clatter.DistanceJoint({ bodyA, bodyB })),
      (body) => bodies.length > 4 && world.removeBody(bodies.splice(bodies.indexOf(body), 1)[0]),
      () => bodies.forEach((body) => body.sleep()),
    ];
    site.script = () => site.next() < 0.3 && site.pick(edits)(site.pick(bodies), site.pick(bodies));
  },

  // Under XPBD the crates sleep one by one around the balls that creep on them, until something lands there.
  *creepers(site) {
    for (let index = 0; index < 6; index++) {
      const [bodyA, position] = [site.bodies.at(-2), site.at(0.4 * index, 0.2)];
      const bodyB = site.add(box(0.4, 0.4, 0.4), position);
      yield bodyA && site.next() < 0.3 && site.world.addJoint(new clatter.FixedJoint({ bodyA, bodyB }));
      const angularVelocity = site.vector(site.pick([0, 0.3]));
      yield site.add(sphere(0.1), site.at(0.4 * index, 0.5), { angularVelocity });
    }
    site.script = (age) => age === 85 && site.add(sphere(0.1), site.at(0.2, 1), { velocity: vec(0, -20) });
  },

  *tops(site) {
    for (let index = 0; index < 4; index++) {
      const options = { angularVelocity: site.vector(3).setY(site.between(5, 150)), angularDamping: site.pick([0, 1]) };
      yield site.add(site.pick([site.collider(0.2), box(0.02, 0.6, 0.02)]), site.at(index, 0.4), options);
    }
  },
};
