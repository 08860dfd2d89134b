import { initThreads, stopThreads } from 'clatter/threads';

const NOT_ISOLATED =
  'Threads are off, as this page is not cross-origin isolated. ' +
  'Serve it over HTTPS or from localhost, with the headers ' +
  '“Cross-Origin-Opener-Policy: same-origin” and “Cross-Origin-Embedder-Policy: require-corp”.';
const NO_WORKERS = 'Threads are off, as this device has one core, or its browser would not start a worker.';

const toggle = document.querySelector<HTMLInputElement>('#threads')!;
const output = document.querySelector('#thread-count')!;
const obstacle = document.querySelector<HTMLElement>('#obstacle')!;

function show(count: number, whyOff = ''): void {
  toggle.checked = count > 1;
  toggle.disabled = whyOff !== '';
  output.textContent = `${count}`;
  obstacle.textContent = whyOff;
  obstacle.hidden = !whyOff;
}

async function turnOn(): Promise<void> {
  const count = await initThreads();
  show(count, count > 1 ? '' : NO_WORKERS);
}

async function turnOff(): Promise<void> {
  await stopThreads();
  show(1);
}

/** Starts the threads, and wires up their switch. The first start has to come before any world is made. */
export async function addThreadSwitch(): Promise<void> {
  if (!crossOriginIsolated) return show(1, NOT_ISOLATED);
  toggle.addEventListener('change', () => (toggle.checked ? turnOn() : turnOff()));
  await turnOn();
}
