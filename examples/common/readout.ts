import type { Plugin, World } from 'clatter';

const REFRESH_MS = 250;

/** A plugin that times the steps, and shows the figures in the page's panel. */
export class Readout implements Plugin {
  readonly name = 'readout';
  private readonly list = document.querySelector('.panel')!.appendChild(document.createElement('dl'));
  private readonly stepTime = this.addFigure('step');
  private readonly bodyCount = this.addFigure('bodies');
  private stepStart = 0;
  private spent = 0;
  private steps = 0;
  private refreshedAt = -Infinity;

  beforeStep(): void {
    this.stepStart = performance.now();
  }

  afterStep(): void {
    this.spent += performance.now() - this.stepStart;
    this.steps++;
  }

  /** Shows the mean since the last refresh, a few times a second so that it can be read. */
  refresh(world: World, now: number): void {
    if (this.steps === 0 || now - this.refreshedAt < REFRESH_MS) return;
    this.stepTime.textContent = `${(this.spent / this.steps).toFixed(2)} ms`;
    this.bodyCount.textContent = world.bodies.length.toLocaleString('en');
    this.spent = this.steps = 0;
    this.refreshedAt = now;
  }

  private addFigure(name: string): HTMLElement {
    this.list.appendChild(document.createElement('dt')).textContent = name;
    return this.list.appendChild(document.createElement('dd'));
  }
}
