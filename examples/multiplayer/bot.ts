import { Vector3 } from 'three';
import { headingOf, type Match } from './match.js';
import { HALF_LENGTH } from './pitch.js';
import { BUTTONS } from './protocol.js';

/** A bot presses nothing along an axis on which it is this near its target, in metres. */
const NEAR = 0.3;
/** Bots rest in turn, for this many steps each, or they would hold the ball still between them. */
const REST = 100;

/** The buttons that take a player behind the ball, and then through it toward the goal. */
export function chooseButtons(match: Match, seat: number): number {
  const [player, ball] = [match.playerAt(seat), match.ball];
  if (!player || !ball || Math.floor(match.world.stepCount / REST) % 3 === seat % 3) return 0;
  const shot = new Vector3(headingOf(seat) * HALF_LENGTH, 0, 0).sub(ball.position).setY(0).normalize();
  const way = ball.position.clone().sub(player.position).setY(0);
  const alignment = way.clone().normalize().dot(shot);
  if (alignment < 0.8) way.addScaledVector(shot, -2.2);
  // From the wrong side it goes around, so as not to score against itself.
  if (alignment < 0) way.z += player.position.z > ball.position.z ? 1.8 : -1.8;
  const { x, z } = way.addScaledVector(player.velocity, -0.15);
  const along = (distance: number, less: number, more: number): number =>
    Math.abs(distance) < NEAR ? 0 : distance < 0 ? less : more;
  return along(x, BUTTONS.left, BUTTONS.right) + along(z, BUTTONS.up, BUTTONS.down);
}
