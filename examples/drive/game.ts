// The game itself, which knows nothing of drawing.
import { boot, box3dvehicle, chunksAround, type Row, type SavedRows } from 'clatter/rows';
import { land } from './land.js';
import scene from './scene.json?raw';

export const TIMESTEP = 1 / 60;
/** How far from the car there is ground, in metres. */
export const REACH = 130;
/** How many steps can be taken back. */
const HISTORY = 20 * 60;

export class Game {
  readonly w = boot(
    scene,
    {
      box3d: { before: ({ data }, _, w) => (data.ground = chunksAround(w, [this.car.data.pos!], REACH)) },
      // A crate that is left behind waits for the car, or it would fall for ever once its ground was gone.
      crate: { before: ({ data }) => (data.enabled = this.distanceTo(data.pos!) < 0.9 * REACH) },
    },
    { mods: { ...land, box3dvehicle } },
  );
  readonly car: Row = box3dvehicle.spawn(this.w, { pos: [0, 0.8, 0], topSpeed: 24, driveTorque: 750 });
  ticks = 0;
  /** A ring of the moments before the latest steps. */
  private readonly history: SavedRows[] = [];
  private oldest = 0;

  constructor() {
    this.w.step(TIMESTEP);
  }

  /** One step forward, or one back, by the keys that are down. */
  tick(keys: ReadonlySet<string>): void {
    if (keys.has('KeyR')) return this.rewind();
    const slot = this.ticks++ % HISTORY;
    this.history[slot] = this.w.save(this.history[slot]);
    this.oldest = Math.max(this.oldest, this.ticks - HISTORY);

    const pressed = (...codes: string[]) => Number(codes.some((code) => keys.has(code)));
    const [x, , z] = this.car.data.vel!;
    // At speed, full lock would only throw the car over.
    const lock = 1 / (1 + (x * x + z * z) / 100);
    box3dvehicle.drive(this.w, this.car, {
      throttle: pressed('ArrowUp', 'KeyW') - 0.4 * pressed('ArrowDown', 'KeyS'),
      steer: lock * (pressed('ArrowLeft', 'KeyA') - pressed('ArrowRight', 'KeyD')),
      brake: pressed('Space'),
    });
    this.w.step(TIMESTEP);
  }

  private distanceTo([x, , z]: readonly number[]): number {
    const [carX, , carZ] = this.car.data.pos!;
    return Math.hypot(x - carX, z - carZ);
  }

  private rewind(): void {
    if (this.ticks > this.oldest) this.w.restore(this.history[--this.ticks % HISTORY]);
  }
}
