// Bodies, casts and characters along flat surfaces that are made of many pieces.
import { BoxCollider, ConvexCollider, HeightfieldCollider, MeshCollider, type World } from 'clatter';
import { CharacterController } from 'clatter/game';
import { Box3, BoxGeometry, PlaneGeometry, Quaternion, type Vector3 } from 'three';
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { breach } from '../../scenes/random/trials.js';
import { addBody, addStatic, anyYaw, type Experiment, figure, type Lab, turn, vec } from '../lab.js';
import { collidersOf, drawProp } from '../props.js';
import { bake } from '../triangles.js';

const WIDTH = 16;

/** Lays a square at y = 0, and turns it about the origin. */
function pave(dice: Dice, lab: Lab, world: World, quaternion: Quaternion, position = vec()): void {
  const kind = dice.pick(['quads', 'uneven triangles', 'heightfield', 'baked boxes', 'boxes', 'hulls'] as const);
  const cells = dice.pick([4, 8, 16]);
  const cell = WIDTH / cells;
  lab.note(`${kind} of ${cell} m`);
  const pose = { quaternion, position };
  const centres = times(cells ** 2, (n) =>
    vec((n % cells) + 0.5, -0.5, Math.floor(n / cells) + 0.5)
      .multiplyScalar(cell)
      .sub(vec(WIDTH / 2, 0, WIDTH / 2)),
  );
  const cube = new BoxGeometry(cell, cell, cell);
  if (kind === 'heightfield') {
    const heights = times(cells + 1, () => times(cells + 1, () => 0));
    addStatic(world, new HeightfieldCollider({ heights, cellSize: cell }), pose);
  } else if (kind === 'boxes' || kind === 'hulls') {
    const tile =
      kind === 'boxes' ? new BoxCollider({ size: vec(cell, cell, cell) }) : ConvexCollider.fromGeometry(cube);
    for (const centre of centres)
      addStatic(world, tile, { quaternion, position: centre.applyQuaternion(quaternion).add(position) });
  } else {
    const sheet = new PlaneGeometry(WIDTH, WIDTH, cells, cells).rotateX(-Math.PI / 2);
    const vertices = sheet.attributes.position;
    const shift = () => (kind === 'uneven triangles' ? cell * dice.between(-0.2, 0.2) : 0);
    for (let n = 0; n < vertices.count; n++)
      vertices.setXYZ(n, vertices.getX(n) + shift(), 0, vertices.getZ(n) + shift());
    const parts = kind === 'baked boxes' ? centres.map(({ x, y, z }) => cube.clone().translate(x, y, z)) : [sheet];
    addStatic(world, new MeshCollider({ geometry: bake(dice, lab, ...parts) }), pose);
  }
}

const print = (vector: Vector3) => vector.toArray().join(', ');

/** A frictionless body keeps its velocity on a flat floor, even right beside a seam that runs its way. */
export const slides: Experiment = (dice, lab) => {
  const world = lab.makeWorld();
  const yaw = dice.pick([new Quaternion(), anyYaw(dice)]);
  pave(dice, lab, world, yaw);
  const prop = drawProp(dice, ['box', 'bevelled', 'ball', 'disc'], dice.scale(0.3, 2), 0.2);
  const [speed, offset] = [dice.scale(1, 40), dice.pick([0.03, 1]) * dice.between(-1, 1)];
  lab.note(`${prop.description} at ${figure(speed)} m/s, ${figure(offset)} m from the middle`);
  const [collider] = collidersOf(prop);
  collider.friction = 0;
  const position = vec(-6, prop.thickness / 2, offset).applyQuaternion(yaw);
  const body = addBody(world, collider, { position, quaternion: yaw });
  lab.run(world, 0.3);
  const velocity = vec(speed).applyQuaternion(yaw);
  body.velocity.copy(velocity);
  return lab.run(world, Math.min(5, 11 / speed), () => {
    const change = body.velocity.distanceTo(velocity);
    return change < 0.02 * speed
      ? undefined
      : breach('speed', `changed by ${figure(change)} m/s, at step ${world.stepCount}`);
  });
};

/** A shape that touches a floor can slide along it or leave it. One that comes down on it meets its face. */
export const casts: Experiment = (dice, lab) => {
  const world = lab.makeWorld();
  const slope = dice.pick([0, dice.between(0, 1)]);
  const frame = slope ? anyYaw(dice).multiply(turn(vec(1), slope)) : new Quaternion();
  pave(dice, lab, world, frame);
  const prop = drawProp(
    dice,
    ['box', 'bevelled', 'ball', 'capsule', 'cylinder', 'disc', 'cone'],
    dice.scale(0.3, 2),
    0.2,
  );
  lab.note(`slope ${figure(slope)}, ${prop.description}`);
  const [shape] = collidersOf(prop);
  const gauge = addStatic(lab.makeWorld(), shape);
  // Rounding leaves the pieces of a slope slightly out of one plane, so there the shape is lifted clear of that.
  const height = -gauge.getBounds(new Box3()).min.y + (slope ? 1e-4 : 0);
  const up = vec(0, 1).applyQuaternion(frame);
  for (let count = 0; count < 100; count++) {
    const from = vec(dice.between(-3, 3), height, dice.between(-3, 3)).applyQuaternion(frame);
    const options = { quaternion: anyYaw(dice).premultiply(frame), maxDistance: 2 };
    const along = vec(1).applyQuaternion(anyYaw(dice)).applyQuaternion(frame);
    for (const rise of [0, 0.02]) {
      const way = along.clone().addScaledVector(up, rise);
      const hit = world.castShape(shape, from, way, options);
      if (hit)
        return breach('cast', `from ${print(from)} along ${print(way)}, a false hit at ${figure(hit.distance)} m`);
    }
    const above = from.addScaledVector(up, 0.5);
    const way = along.sub(up);
    const hit = world.castShape(shape, above, way, options);
    if (!hit || Math.abs(hit.distance - Math.SQRT1_2) > 0.001 || hit.normal.angleTo(up) > 0.02) {
      const found = hit
        ? `a hit at ${figure(hit.distance)} m, ${figure(hit.normal.angleTo(up))} rad off the face`
        : 'no hit';
      return breach('cast', `from ${print(above)} along ${print(way)}, ${found}`);
    }
  }
  return undefined;
};

/** A character that leans on a wall as it walks along it feels the seams of neither the wall nor the floor. */
export const walks: Experiment = (dice, lab) => {
  const world = lab.makeWorld();
  const yaw = dice.pick([new Quaternion(), anyYaw(dice)]);
  pave(dice, lab, world, yaw);
  pave(dice, lab, world, turn(vec(1), Math.PI / 2).premultiply(yaw), vec(0, 0, -1).applyQuaternion(yaw));
  const [radius, speed, lean] = [dice.between(0.2, 0.6), dice.scale(1, 10), dice.pick([0, dice.between(0.1, 1)])];
  lab.note(`radius ${figure(radius)}, at ${figure(speed)} m/s, leaning in by ${figure(lean)} of that`);
  const position = vec(dice.between(-5, -4), 0, radius - 0.95).applyQuaternion(yaw);
  const character = world.use(new CharacterController({ position, radius }));
  lab.run(world, 0.1);
  character.walk(vec(speed, 0, -lean * speed).applyQuaternion(yaw));
  lab.run(world, 0.1);
  const along = vec(1).applyQuaternion(yaw);
  const last = character.position.clone();
  return lab.run(world, Math.min(3, 8 / speed), () => {
    const { position, isGrounded } = character;
    const pace = (position.dot(along) - last.dot(along)) / world.timestep;
    last.copy(position);
    if (isGrounded && Math.abs(position.y) < 0.002 && Math.abs(pace / speed - 1) < 0.01) return undefined;
    const state = `${isGrounded ? 'grounded' : 'in the air'} at a height of ${figure(position.y)} m`;
    return breach('speed', `went at ${figure(pace)} m/s, ${state}, at step ${world.stepCount}`);
  });
};
