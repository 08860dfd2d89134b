// Turns the keys and the on-screen pad into the game's input.
import { isHeld, onPress, readStick } from '../common/keys.js';
import { addPad } from '../common/pad.js';
import type { Input } from './input.js';

const BUTTONS = { KeyE: 'Car', KeyC: 'Crouch', Space: 'Jump' };

/** Returns a function that reads the controls, to be called once in each step. */
export function addControls(readBearing: () => number): () => Input {
  addPad(BUTTONS);
  // A tap can begin and end between two steps.
  const pressed = new Set<string>();
  for (const code of Object.keys(BUTTONS)) onPress(code, () => pressed.add(code));
  return () => ({
    ...readStick(),
    bearing: readBearing(),
    jump: pressed.delete('Space') || isHeld('Space'),
    crouch: pressed.delete('KeyC') || isHeld('KeyC'),
    use: pressed.delete('KeyE'),
  });
}
