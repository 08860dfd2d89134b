// Frictionless bodies on the inside of curved tracks.
import { BoxCollider, ConvexCollider, MeshCollider, SphereCollider, type World } from 'clatter';
import { BoxGeometry, PlaneGeometry, Quaternion, type Vector3 } from 'three';
import { geometryOf } from '../../engines/three.js';
import { times } from '../../scenes/math.js';
import { GRAVITY } from '../../scenes/parts.js';
import type { Dice } from '../../scenes/random/dice.js';
import { extruded } from '../../scenes/random/grounds.js';
import { breach } from '../../scenes/random/trials.js';
import { energyMeter } from '../energy.js';
import { addBody, addStatic, type Experiment, figure, type Lab, turn, vec } from '../lab.js';
import { bake } from '../triangles.js';

/** In its own frame, a track runs along x to the origin and then curves up. `frame` turns that into the world's. */
const TRACKS = {
  bend: { arc: 0.7, frame: new Quaternion() },
  barrier: { arc: Math.PI / 2, frame: turn(vec(1), -Math.PI / 2) },
  'half-pipe': { arc: Math.PI, frame: turn(vec(0, 0, 1), -Math.PI / 2) },
  loop: { arc: 1.5 * Math.PI, frame: new Quaternion() },
};

const [WIDTH, RUN_UP] = [6, 6];
const SLICK = { friction: 0 };

/** What a body may lose, as a multiple of what the facets must cost, and what it may lose or gain besides. */
const [MARGIN, ALLOWANCE] = [1.5, 0.01];

function addMesh(dice: Dice, lab: Lab, world: World, points: Vector3[], quaternion: Quaternion, floor?: number): void {
  const rows = dice.pick([1, 8]);
  lab.note(`${rows} across`);
  const profile = points.map(({ x, y }): [number, number] => [x, y]);
  const parts = times(rows, (row) =>
    geometryOf(extruded(profile, WIDTH / rows)).translate(0, 0, WIDTH * ((row + 0.5) / rows - 0.5)),
  );
  if (floor) parts.push(new PlaneGeometry(floor, floor, 20, 20).translate(0, 0, -WIDTH / 4));
  addStatic(world, new MeshCollider({ geometry: bake(dice, lab, ...parts), ...SLICK }), { quaternion });
}

function addBoxes(dice: Dice, lab: Lab, world: World, points: Vector3[], frame: Quaternion, floor?: number): void {
  const areHulls = dice.next() < 0.5;
  if (areHulls) lab.note('as hulls');
  const block = (size: Vector3) =>
    areHulls ? ConvexCollider.fromGeometry(new BoxGeometry(...size), SLICK) : new BoxCollider({ size, ...SLICK });
  const add = (size: Vector3, centre: Vector3, rotation = new Quaternion()) =>
    addStatic(world, block(size), {
      position: centre.applyQuaternion(frame),
      quaternion: rotation.premultiply(frame),
    });
  points.slice(1).forEach((to, n) => {
    const chord = to.clone().sub(points[n]);
    const rotation = turn(vec(0, 0, 1), Math.atan2(chord.y, chord.x));
    const centre = vec(-chord.length() / 2, -0.5)
      .applyQuaternion(rotation)
      .add(to);
    add(vec(chord.length(), 1, WIDTH), centre, rotation);
  });
  if (floor) add(vec(floor, floor, 1), vec(0, 0, -WIDTH / 4 - 0.5));
}

/**
 * Each seam takes the part of the velocity that runs into the next facet: a share of sin² of its angle of a ball's
 * kinetic energy, and at most twice that of a box's, which strikes it with both ends. A track takes little more.
 */
export const curves: Experiment = (dice, lab) => {
  const [name, { arc, frame }] = dice.pick(Object.entries(TRACKS));
  const [isMesh, isBall] = [dice.next() < 0.5, dice.next() < 0.5];
  const speed = dice.between(25, 60);
  // It is fast enough to stay on the track at the top of a loop, after its losses.
  const radius = dice.scale(5, speed ** 2 / (12 * GRAVITY));
  const count = Math.floor(arc / dice.between(0.015, 0.07));
  const facet = arc / count;
  const length = dice.scale(0.3, 2);
  const size = isBall
    ? vec(length, length, length)
    : vec(length, length * dice.between(0.15, 0.4), length * dice.between(0.4, 0.8));
  lab.note(`${name} of ${isMesh ? 'triangles' : 'boxes'}, radius ${figure(radius)}, facets of ${figure(facet)} rad`);
  lab.note(`${isBall ? 'ball' : 'box'} ${size.toArray().map(figure).join(' x ')} at ${figure(speed)} m/s`);

  const world = lab.makeWorld();
  const curve = times(count + 1, (n) => vec(Math.sin(n * facet), 1 - Math.cos(n * facet)).multiplyScalar(radius));
  const points = [vec(-RUN_UP), ...curve];
  const floor = name === 'barrier' ? 2 * (radius + RUN_UP) : undefined;
  if (isMesh) addMesh(dice, lab, world, points, frame, floor);
  else addBoxes(dice, lab, world, points, frame, floor);
  const collider = isBall ? new SphereCollider({ radius: length / 2, ...SLICK }) : new BoxCollider({ size, ...SLICK });
  const body = addBody(world, collider, {
    position: vec(dice.between(-4, -2), size.y / 2, floor ? size.z / 2 - WIDTH / 4 : 0).applyQuaternion(frame),
    quaternion: frame,
    velocity: vec(speed).applyQuaternion(frame),
  });

  const energy = energyMeter([body]);
  const start = energy();
  const kinetic = () => (body.mass * body.velocity.lengthSq()) / 2;
  const unit = kinetic();
  const share = (isBall ? 1 : 2) * Math.sin(facet) ** 2;
  const toTrack = frame.clone().conjugate();
  // The body's leading end is ahead of its centre, and is charged for a seam in advance.
  let cost = share * unit * (1 + length / (2 * radius * facet));
  let [angle, before] = [0, unit];
  const end = arc - (length + 2 * speed * world.timestep) / radius;
  const verdict = lab.run(world, 6, () => {
    const { x, y } = body.position.clone().applyQuaternion(toTrack);
    const bearing = Math.atan2(x, radius - y);
    const now = Math.max(angle, bearing < angle - Math.PI ? bearing + 2 * Math.PI : bearing);
    cost += (share * before * (now - angle)) / facet;
    [angle, before] = [now, kinetic()];
    const loss = start - energy();
    const where = `after ${figure(angle)} rad, at step ${world.stepCount}`;
    if (!(loss > -ALLOWANCE * unit)) return breach('energy', `gained ${figure((-100 * loss) / unit)}% ${where}`);
    if (angle > 0 ? Math.hypot(x, radius - y) > radius : y < 0) return breach('tunnel', `left the track ${where}`);
    if (loss < MARGIN * cost + ALLOWANCE * unit) return angle > end ? 'done' : undefined;
    return breach(
      'speed',
      `lost ${figure((100 * loss) / unit)}% of its energy, not ${figure((100 * cost) / unit)}%, ${where}`,
    );
  });
  return verdict ?? (angle > end ? undefined : breach('speed', `stopped after ${figure(angle)} rad`));
};
