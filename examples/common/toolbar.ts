import { append } from './dom.js';
import { onPress } from './keys.js';

/** The buttons in the page's panel. */
export class Toolbar {
  private readonly element = append(document.querySelector('.panel')!, 'nav', { className: 'toolbar' });

  constructor() {
    // A button that took the focus would be pressed again by Space, which games use.
    this.element.addEventListener('mousedown', (event) => event.preventDefault());
  }

  /** Adds a button, which a key presses too: a letter, a digit, or the code of any other. */
  button(textContent: string, key: string, onclick: () => void): HTMLButtonElement {
    const button = append(this.element, 'button', {
      className: 'button',
      textContent,
      title: `Shortcut: ${key}`,
      onclick,
    });
    onPress(key.replace(/^[A-Z]$/, 'Key$&').replace(/^\d$/, 'Digit$&'), onclick);
    return button;
  }

  /** Adds a button that stays down. */
  toggle(caption: string, key: string, onChange?: (isOn: boolean) => void): { isOn: boolean } {
    const button = this.button(caption, key, () => (state.isOn = !state.isOn));
    button.ariaPressed = 'false';
    const state = {
      get isOn() {
        return button.ariaPressed === 'true';
      },
      set isOn(isOn) {
        button.ariaPressed = `${isOn}`;
        onChange?.(isOn);
      },
    };
    return state;
  }

  link(textContent: string, href: string): void {
    append(this.element, 'a', { className: 'button', textContent, href });
  }
}
