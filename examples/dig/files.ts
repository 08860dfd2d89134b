import type { Toolbar } from '../common/toolbar.js';

/** Calls `listener` with each file that is dropped on the page, or picked with a button that this adds. */
export function onFile(toolbar: Toolbar, listener: (file: File) => void): void {
  const input = document.querySelector<HTMLInputElement>('#file')!;
  const highlight = (isOn: boolean) => document.body.classList.toggle('receiving', isOn);

  /** A model often comes with its materials and images. */
  function offer(files: File[]): void {
    const file = files.find(({ name }) => /\.(glb|obj)$/i.test(name)) ?? files.at(0);
    if (file) listener(file);
  }

  toolbar.button('Open…', 'O', () => input.click());
  input.addEventListener('change', () => {
    offer([...(input.files ?? [])]);
    // Otherwise picking the same file again would be no change.
    input.value = '';
  });

  // By default the browser would leave the page to show what was dropped.
  addEventListener('dragover', (event) => {
    event.preventDefault();
    highlight(event.dataTransfer?.types.includes('Files') ?? false);
  });
  addEventListener('dragleave', () => highlight(false));
  addEventListener('drop', (event) => {
    event.preventDefault();
    highlight(false);
    offer([...(event.dataTransfer?.files ?? [])]);
  });
}
