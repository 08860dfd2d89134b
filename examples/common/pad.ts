// On-screen controls, which hold down the same keys as a keyboard.
import { append } from './dom.js';
import { setHeld } from './keys.js';

/** The share of the stick's radius that it must be pushed along an axis. */
const DEAD_ZONE = 0.35;

/** Reports the pointer that presses an element until it lets go, wherever it strays. Each finger is followed apart. */
function track(element: HTMLElement, listener: (pointer?: PointerEvent) => void): void {
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    element.classList.add('held');
    listener(event);
  });
  element.addEventListener('pointermove', (event) => element.hasPointerCapture(event.pointerId) && listener(event));
  for (const type of ['pointerup', 'pointercancel']) {
    element.addEventListener(type, () => {
      element.classList.remove('held');
      listener();
    });
  }
  // A long press would open a menu.
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}

function addStick(pad: HTMLElement): void {
  const stick = append(pad, 'div', { className: 'stick' });
  const knob = append(stick, 'div');
  track(stick, (pointer) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const radius = width / 2;
    const x = pointer ? (pointer.x - left) / radius - 1 : 0;
    const y = pointer ? (pointer.y - top) / radius - 1 : 0;
    const reach = (0.6 * radius) / Math.max(Math.hypot(x, y), 1);
    knob.style.translate = `${x * reach}px ${y * reach}px`;
    setHeld('ArrowLeft', x < -DEAD_ZONE);
    setHeld('ArrowRight', x > DEAD_ZONE);
    setHeld('ArrowUp', y < -DEAD_ZONE);
    setHeld('ArrowDown', y > DEAD_ZONE);
  });
}

/** Adds a stick for the arrow keys, and a captioned button for each of some others. */
export function addPad(captions: Record<string, string>): void {
  const pad = append(document.body, 'div', { className: 'pad' });
  addStick(pad);
  for (const [code, textContent] of Object.entries(captions)) {
    const button = append(pad, 'div', { className: 'key', role: 'button', textContent });
    append(button, 'kbd', { textContent: code.replace('Key', '') });
    track(button, (pointer) => setHeld(code, pointer !== undefined));
  }
}
