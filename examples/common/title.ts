import { append } from './dom.js';

/** Puts the way back to the gallery before the page's heading, and a button that folds the controls away after it. */
export function addTitleBar(): void {
  const heading = document.querySelector('.panel h1')!;
  const bar = Object.assign(document.createElement('div'), { className: 'title' });
  heading.replaceWith(bar);
  append(bar, 'a', { className: 'button back', textContent: '← Examples', href: '../' });
  bar.append(heading);

  const fold = append(bar, 'button', { className: 'button fold', title: 'Controls', ariaExpanded: 'true' });
  fold.onclick = () => (fold.ariaExpanded = `${!document.querySelector('.hud')!.classList.toggle('folded')}`);
  // With the focus, it would be pressed again by Space, which games use.
  fold.onmousedown = (event) => event.preventDefault();
}
