const held = new Set<string>();
addEventListener('keydown', ({ code }) => held.add(code));
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());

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

export function onPress(key: string, action: () => void): void {
  addEventListener('keydown', ({ code, repeat }) => code === key && !repeat && action());
}
