// The keys that are down, by their codes, whether on a keyboard or on the screen.
const held = new Set<string>();
const presses = new EventTarget();

export const keys: ReadonlySet<string> = held;

export function setHeld(code: string, isDown: boolean): void {
  if (isDown === held.has(code)) return;
  if (!isDown) return void held.delete(code);
  held.add(code);
  presses.dispatchEvent(new Event(code));
}

export function isHeld(...codes: string[]): boolean {
  return codes.some((code) => held.has(code));
}

/** What WASD or the arrows ask for, each from -1 to 1. */
export function readStick(): { ahead: number; left: number } {
  return {
    ahead: Number(isHeld('KeyW', 'ArrowUp')) - Number(isHeld('KeyS', 'ArrowDown')),
    left: Number(isHeld('KeyA', 'ArrowLeft')) - Number(isHeld('KeyD', 'ArrowRight')),
  };
}

export function onPress(code: string, action: () => void): void {
  presses.addEventListener(code, action);
}

addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey, altKey }) => {
  // A key with a modifier is one of the browser's shortcuts.
  if (ctrlKey || metaKey || altKey) setHeld(code, false);
  // One that has been down since before the page loaded is no new press, or a held Backspace would restart without end.
  else if (repeat) held.add(code);
  else setHeld(code, true);
});
addEventListener('keyup', ({ code }) => setHeld(code, false));
addEventListener('blur', () => held.clear());
