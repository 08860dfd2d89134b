// A whole frame of a game: the step, its events, and what the game then asks of the engine.
import { add, distance, random, subtract, times, type Vector } from './math.js';
import { box, fixed, grid, moving, rock, sceneOf, sphere } from './parts.js';
import type { Cast, Listener, SceneBody, Simulation, SpeedScene } from './scene.js';

const PROPS = 2000;
const PLATFORMS = 50;
/** Of the props, so many ride in pairs on the first platforms. */
const RIDERS = 50;
const SENSORS = 200;
/** Pieces of debris that are alive at once. */
const DEBRIS = 300;

/** What the game does in each frame. Kicks, debris and platforms keep about a tenth of the props awake. */
const EACH_FRAME = { kicks: 1, spawns: 20, rays: 500, spheres: 100 };

/** The index of the first body of each kind. The ground is body 0, and the riders are the first props. */
const FIRST_PLATFORM = 1;
const FIRST_PROP = FIRST_PLATFORM + PLATFORMS;
const FIRST_SENSOR = FIRST_PROP + PROPS;
const FIRST_DEBRIS = FIRST_SENSOR + SENSORS;

const REACH = 30;
/** The mean lengths of the casts, on which the four engines agree to within a third of the tolerance. */
const AGREED = { ray: 15.87, sphere: 13.19, tolerance: 0.02 };

/** Gentle enough for props to rest on. */
const ground = (x: number, z: number) => 0.8 * Math.sin(x / 9) * Math.cos(z / 11);
const above = (x: number, z: number, height: number): Vector => [x, ground(x, z) + height, z];

/** A platform goes round a level circle of 2 m in six seconds. */
function platformVelocity(platform: number, frame: number): Vector {
  const turn = platform + (2 * Math.PI * frame) / 360;
  return [2.1 * Math.cos(turn), 0, 2.1 * Math.sin(turn)];
}

/** All the bodies but the debris, in the order of their indices. */
function furnish(next: () => number): SceneBody[] {
  const [deck, crate, zone] = [box(3, 0.3, 3), box(0.7), box(4, 3, 4)];
  const shapes = [crate, box(1.2, 0.4, 0.6), rock(0.45, 12, next), box(0.5, 0.6, 0.8)];
  const platforms = times(PLATFORMS, (n) => {
    const position: Vector = [(n % 10) * 12 - 54, 3.5, Math.floor(n / 10) * 24 - 48];
    return fixed(deck, position, { kinematic: true, velocity: platformVelocity(n, 0) });
  });
  const riders = times(RIDERS, (n) => {
    const { position, velocity } = platforms[n >> 1];
    return moving(crate, add(position, [n & 1 ? 0.7 : -0.7, 0.5, 0]), { velocity });
  });
  const place = (slot: number) => (slot - 22) * 3 + next() - 0.5;
  const props = times(PROPS - RIDERS, (n) =>
    moving(shapes[n % shapes.length], above(place(n % 45), place(Math.floor(n / 45)), 0.45)),
  );
  const sensors = times(SENSORS, (n) =>
    fixed(zone, above((n % 20) * 6.5 - 62, Math.floor(n / 20) * 13 - 58, 1), { sensor: true }),
  );
  return [fixed(grid(200, 1, ground), [0, 0, 0]), ...platforms, ...riders, ...props, ...sensors];
}

/** Returns a function that makes `count` casts from eye height, and gives their mean length. */
function sightlines(count: number, next: () => number): (cast: Cast, frame: number) => number {
  // Frames take turns among several sets, so that none finds all that it needs in the processor's caches.
  const sets = times(10, () =>
    times(count, (): [origin: Vector, direction: Vector] => {
      const [turn, dip] = [2 * Math.PI * next(), 0.25 * next()];
      const direction: Vector = [Math.cos(dip) * Math.cos(turn), -Math.sin(dip), Math.cos(dip) * Math.sin(turn)];
      return [above(130 * next() - 65, 130 * next() - 65, 1.7), direction];
    }),
  );
  return (cast, frame) => {
    let total = 0;
    for (const [origin, direction] of sets[frame % sets.length]) total += cast(origin, direction, REACH) ?? REACH;
    return total / count;
  };
}

/** A listener that counts events by the bodies that they name, and contacts only if their points make sense. */
function tally() {
  const counts = { begins: 0, ends: 0, enters: 0, exits: 0 };
  const isSensor = (body: number) => body >= FIRST_SENSOR && body < FIRST_DEBRIS;
  const listener: Listener = {
    begin(a, b, point) {
      if (isSensor(a) || isSensor(b)) counts.enters++;
      else if (point && Math.abs(point[1]) < 5) counts.begins++;
    },
    end(a, b) {
      if (isSensor(a) || isSensor(b)) counts.exits++;
      else counts.ends++;
    },
  };
  return { counts, listener };
}

/** The first thing that is wrong with where the bodies have ended. */
function misplaced(world: Simulation, bodies: SceneBody[]): string | undefined {
  const isSunk = ([x, y, z]: Vector) => !(y > ground(x, z) - 0.1);
  const sunk = bodies.filter(({ dynamic }, body) => dynamic && isSunk(world.position(body))).length;
  if (sunk > 0) return `${sunk} bodies fell through`;
  const travel = (body: number) => subtract(world.position(body), bodies[body].position);
  for (let rider = 0; rider < RIDERS; rider++) {
    const carried = travel(FIRST_PLATFORM + (rider >> 1));
    if (distance(carried, [0, 0, 0]) < 1) return 'a platform stood still';
    if (!(distance(travel(FIRST_PROP + rider), carried) < 0.5)) return 'a platform lost its load';
  }
  return undefined;
}

/** 2,000 props on 80,000 triangles, among platforms, sensors and short-lived debris, with events and casts. */
export function level(): SpeedScene {
  const next = random(10);
  const somewhere = () => above(130 * next() - 65, 130 * next() - 65, 1.3);
  const chips = [sphere(0.12), box(0.25)];
  const debris = times(DEBRIS, (n) => moving(chips[n % chips.length], somewhere(), { velocity: [0, -6, 0] }));
  const bodies = [...furnish(next), ...debris];
  const [rays, spheres] = [sightlines(EACH_FRAME.rays, next), sightlines(EACH_FRAME.spheres, next)];
  const { counts, listener } = tally();
  const lengths = { ray: 0, sphere: 0 };
  let frame = 0;

  function movePlatforms(world: Simulation): void {
    for (let n = 0; n < PLATFORMS; n++) world.setVelocity(FIRST_PLATFORM + n, platformVelocity(n, frame));
  }

  function kickProps(world: Simulation): void {
    for (let n = 0; n < EACH_FRAME.kicks; n++) {
      const prop = FIRST_PROP + RIDERS + Math.floor(next() * (PROPS - RIDERS));
      world.setVelocity(prop, [next() - 0.5, 2.5, next() - 0.5]);
    }
  }

  function replaceDebris(world: Simulation): void {
    for (let n = 0; n < EACH_FRAME.spawns; n++) {
      const oldest = FIRST_DEBRIS + ((frame * EACH_FRAME.spawns + n) % DEBRIS);
      world.remove(oldest);
      world.respawn(oldest, somewhere());
    }
  }

  function afterStep(world: Simulation): void {
    frame++;
    movePlatforms(world);
    kickProps(world);
    replaceDebris(world);
    lengths.ray += rays(world.castRay, frame);
    lengths.sphere += spheres(world.castSphere, frame);
  }

  function check(world: Simulation): string | undefined {
    const awake = times(PROPS, (n) => world.isAwake(FIRST_PROP + n)).filter(Boolean).length;
    if (awake < PROPS / 20 || awake > PROPS / 4) return `${awake} props are awake`;
    // Each frame's debris lands, and some falls into sensors. Havok reports no exit for a body that is removed there.
    const fewest = { begins: 10 * frame, ends: 10 * frame, enters: frame, exits: 10 };
    for (const name of ['begins', 'ends', 'enters', 'exits'] as const)
      if (counts[name] < fewest[name]) return `only ${counts[name]} ${name} were heard`;
    for (const cast of ['ray', 'sphere'] as const) {
      const mean = lengths[cast] / frame;
      if (!(Math.abs(mean / AGREED[cast] - 1) < AGREED.tolerance)) return `the mean ${cast} goes ${mean.toFixed(2)} m`;
    }
    return misplaced(world, bodies);
  }

  return { ...sceneOf(bodies, { sleep: true, listener }), afterStep, warmUp: 240, steps: 300, check };
}
