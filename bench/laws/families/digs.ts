// Props on ground that is dug and raised under them.
import { HeightfieldCollider } from 'clatter';
import { times } from '../../scenes/math.js';
import { GRAVITY } from '../../scenes/parts.js';
import type { Dice } from '../../scenes/random/dice.js';
import { breach } from '../../scenes/random/trials.js';
import { drawDecomposed } from '../decomposed.js';
import { addBody, anyTurn, type Experiment, figure, vec } from '../lab.js';
import { ALL_KINDS, collidersOf, drawProp } from '../props.js';
import { surface } from '../scenery/surfaces.js';
import { settle } from '../settle.js';

/** The most that the ground gets above or below where it began, in metres. */
const RELIEF = 1.5;

/** The speed at which an overlap is pushed out, in m/s. Ground that has been raised throws nothing faster. */
const PUSH_SPEED = 3;

/** Moves the ground by up to `amount` within a round brush, which has a hard edge or a soft one. */
function brush(dice: Dice, ground: HeightfieldCollider, amount: number): void {
  const { rows, cellSize } = ground;
  const radius = Math.ceil(dice.between(0.5, 2) / cellSize);
  const [row, column] = times(2, () => Math.round((rows - 1) / 2 + dice.between(-2, 2) / cellSize) - radius);
  const hardness = dice.pick([1, 10]);
  const heightAt = (down: number, across: number) => {
    const share = Math.min(Math.max(hardness * (1 - Math.hypot(down - radius, across - radius) / radius), 0), 1);
    return Math.min(Math.max(ground.heightAt(row + down, column + across) + share * amount, 0), 2 * RELIEF);
  };
  ground.setHeights(
    row,
    column,
    times(2 * radius + 1, (down) => times(2 * radius + 1, (across) => heightAt(down, across))),
  );
}

/** Edits throw nothing, and leave nothing in or under the ground. Afterwards the props keep the usual laws. */
export const digs: Experiment = (dice, lab) => {
  const site = { dice, lab, world: lab.makeWorld(), scale: 1 };
  const [cellSize, thickness] = [dice.scale(0.15, 1), dice.scale(0.05, 2)];
  const count = Math.ceil(14 / cellSize) + 1;
  const ground = new HeightfieldCollider({
    heights: times(count, () => times(count, () => RELIEF)),
    cellSize,
    thickness,
  });
  const scenery = surface(site, ground, 2 * RELIEF);
  const props = times(dice.pick([1, 2, 4]), (n) => {
    const length = dice.scale(0.3, 1.5);
    const prop = dice.next() < 0.4 ? drawDecomposed(dice, length) : drawProp(dice, ALL_KINDS, length, 0.05);
    const position = vec(n & 1 ? 1.5 : -1.5, RELIEF + prop.reach, n & 2 ? 1.5 : -1.5);
    return { prop, body: addBody(site.world, collidersOf(prop), { position, quaternion: anyTurn(dice), mass: 20 }) };
  });
  const [edits, amount] = dice.pick([
    [3, 2],
    [20, 0.5],
    [100, 0.1],
  ]);
  lab.note(`${edits} edits of up to ${amount} m, cells of ${figure(cellSize)} m, ${figure(thickness)} m thick`);
  props.forEach(({ prop }) => lab.note(prop.description));
  lab.run(site.world, 2);
  for (let edit = 0; edit <= edits; edit++) {
    if (edit < edits) brush(dice, ground, amount * dice.between(-1, 1));
    const thrown = lab.run(site.world, edit < edits ? 2 / edits : 4, () => {
      for (const { prop, body } of props) {
        const height = body.position.y + body.velocity.lengthSq() / (2 * GRAVITY);
        if (height < 2 * RELIEF + 2 * prop.reach + PUSH_SPEED ** 2 / (2 * GRAVITY)) continue;
        return breach('energy', `${prop.description} was thrown at ${figure(body.velocity.length())} m/s`);
      }
      return undefined;
    });
    if (thrown) return thrown;
  }
  return settle(site, scenery, props, 0.005);
};
