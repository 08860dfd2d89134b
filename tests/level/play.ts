// Loads the level example's game in Node, and plays it with the same input that a player has.
import { World } from 'clatter';
import { readFileSync } from 'node:fs';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Game } from '../../examples/level/game.js';
import { IDLE } from '../../examples/level/input.js';

export async function loadGame() {
  const bytes = new Uint8Array(readFileSync(new URL('../../examples/level/level.glb', import.meta.url)));
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  let input = IDLE;
  const game = new Game(new World(), scene, () => input);

  function hold(keys, steps = 1) {
    input = { ...IDLE, ...keys };
    for (let step = 0; step < steps; step++) game.world.fixedStep();
  }

  /** `choose` gives the input for each step. */
  function until(isDone, choose = () => ({})) {
    for (let step = 0; !isDone(); step++) {
      if (step === 900) throw new Error(`Stuck at ${game.subject.position.toArray()}: ${game.objective?.text}`);
      hold(choose());
    }
  }

  const distanceTo = (x, z) => Math.hypot(x - game.subject.position.x, z - game.subject.position.z);
  const headingTo = (x, z) => Math.atan2(x - game.subject.position.x, z - game.subject.position.z);
  const toward = (x, z) => ({ ahead: 1, bearing: headingTo(x, z) + Math.PI });

  function walkTo(x, z, keys = {}) {
    until(
      () => distanceTo(x, z) < 0.3,
      () => ({ ...toward(x, z), ...keys }),
    );
  }

  /** Runs up to a place, and jumps when it is a jump away. */
  function jumpTo(x, z) {
    until(
      () => distanceTo(x, z) < 3.3,
      () => toward(x, z),
    );
    hold({ ...toward(x, z), jump: true });
    walkTo(x, z);
    until(() => game.walker.character.isGrounded);
  }

  /** The steering is all or nothing, as on a keyboard. */
  function driveTo(x, z) {
    until(
      () => distanceTo(x, z) < 2 || !game.objective,
      () => {
        const error = Math.sin(headingTo(x, z) - game.car.heading);
        return { ahead: 1, left: Math.abs(error) > 0.03 ? Math.sign(error) : 0 };
      },
    );
  }

  return { game, hold, until, walkTo, jumpTo, driveTo };
}
