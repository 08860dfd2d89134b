import type { Plugin, World } from 'clatter';
import { append } from './dom.js';

/** The seconds between refreshes, so that the figures can be read. */
const REFRESH = 0.25;

/** A plugin that times the steps, and shows them in a panel beside what the world holds. */
export class StatsPanel implements Plugin {
  readonly name = 'stats';
  private readonly list = append(document.querySelector('.hud')!, 'dl', { className: 'stats' });
  private readonly frameRate = this.addFigure('fps');
  private readonly stepTime = this.addFigure('ms/step');
  private readonly bodies = this.addFigure('bodies');
  private readonly awake = this.addFigure('awake');
  private readonly contacts = this.addFigure('contacts');
  private readonly joints = this.addFigure('joints');
  private stepStart = 0;
  private spent = 0;
  private steps = 0;
  private frames = 0;
  private elapsed = 0;

  beforeStep(): void {
    this.stepStart = performance.now();
  }

  afterStep(): void {
    this.spent += performance.now() - this.stepStart;
    this.steps++;
  }

  /** Counts a frame of `dt` seconds, and now and then shows the means since the last refresh. */
  countFrame(world: World, dt: number): void {
    this.frames++;
    this.elapsed += dt;
    if (this.elapsed < REFRESH) return;
    const { bodies, awakeBodies, manifolds, joints } = world.stats;
    this.frameRate.textContent = (this.frames / this.elapsed).toFixed(0);
    if (this.steps > 0) this.stepTime.textContent = (this.spent / this.steps).toFixed(2);
    this.bodies.textContent = bodies.toLocaleString('en');
    this.awake.textContent = awakeBodies.toLocaleString('en');
    this.contacts.textContent = manifolds.toLocaleString('en');
    this.joints.textContent = joints.toLocaleString('en');
    this.spent = this.steps = this.frames = this.elapsed = 0;
  }

  private addFigure(name: string): HTMLElement {
    append(this.list, 'dt', { textContent: name });
    return append(this.list, 'dd', { textContent: '–' });
  }
}
