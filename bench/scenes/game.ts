// Timed scenes of what games have: bodies of many parts, large and small things at their real size, and bulk.
import { level } from './level.js';
import { random, times, type Vector } from './math.js';
import { box, capsule, fixed, grid, layers, moving, pit, rock, sceneOf, sphere } from './parts.js';
import type { Compound, Part, SceneBody, SpeedScene } from './scene.js';
import { everyBody } from './speed.js';

const chair: Compound = {
  kind: 'compound',
  parts: [
    { shape: box(0.5, 0.06, 0.5), offset: [0, 0, 0] },
    { shape: box(0.5, 0.5, 0.06), offset: [0, 0.28, -0.22] },
    ...times(4, (n): Part => ({
      shape: box(0.06, 0.42, 0.06),
      offset: [n & 2 ? 0.22 : -0.22, -0.24, n & 1 ? 0.22 : -0.22],
    })),
  ],
};

/** 1 m across and 8 cm thick, in three rings of twelve hulls. */
function bowl(): Compound {
  const corner = (part: number, bits: number): Vector => {
    const longitude = (Math.PI * ((part % 12) + (bits & 1))) / 6;
    const tilt = 0.1 + ((Math.PI / 2 - 0.1) * (Math.floor(part / 12) + ((bits >> 1) & 1))) / 3;
    const radius = bits & 4 ? 0.5 : 0.42;
    const reach = radius * Math.sin(tilt);
    return [reach * Math.cos(longitude), 0.25 - radius * Math.cos(tilt), reach * Math.sin(longitude)];
  };
  const parts = times(36, (part): Part => ({
    shape: { kind: 'hull', points: times(8, (bits) => corner(part, bits)) },
    offset: [0, 0, 0],
  }));
  return { kind: 'compound', parts };
}

interface Pit {
  width: number;
  /** The height that the heap should stay under. */
  top: number;
}

/** Bodies falling into a pit, which they should not leave. */
function pour(bodies: SceneBody[], { width, top }: Pit, warmUp: number, steps: number): SpeedScene {
  const isInside = ([x, y, z]: Vector) => y > -0.1 && y < top && Math.max(Math.abs(x), Math.abs(z)) < width / 2 + 0.1;
  return { ...sceneOf([...pit(width), ...bodies]), warmUp, steps, check: everyBody(isInside, 'out of the heap') };
}

export const gameScenes: Record<string, () => SpeedScene> = {
  /** 500 chairs of six boxes. */
  chairs() {
    const chairs = layers({ count: 500, side: 7, pitch: 1.3, bottom: 1 }, [chair], random(5));
    return pour(chairs, { width: 10, top: 8 }, 60, 200);
  },

  /** 150 bowls of 36 hulls. */
  bowls() {
    const bowls = layers({ count: 150, side: 5, pitch: 1.25, bottom: 1 }, [bowl()], random(6));
    return pour(bowls, { width: 7, top: 6 }, 60, 200);
  },

  /** 100 crates and boulders of 2 m, tumbling over a scanned level's 320,000 triangles of 10 cm. */
  scan() {
    const next = random(7);
    const ground = (x: number, z: number) => 0.3 * Math.sin(x) * Math.cos(z) + (x * x + z * z) / 150;
    const dropped = layers({ count: 100, side: 10, pitch: 3.2, bottom: 6 }, [box(2), rock(1.2, 24, next)], next);
    const check = everyBody(([x, y, z]) => y > ground(x, z) + 0.3, 'in the ground');
    return { ...sceneOf([fixed(grid(400, 0.1, ground), [0, 0, 0]), ...dropped]), warmUp: 40, steps: 160, check };
  },

  /** 2,000 pebbles of 4 cm in a tray. */
  gravel() {
    const side = 14;
    const pitch = 0.06;
    const next = random(8);
    const shapes = times(6, () => rock(0.025, 12, next));
    const place = (slot: number) => ((slot % side) - (side - 1) / 2) * pitch + next() * 0.005;
    const pebbles = times(2000, (n) =>
      moving(shapes[n % shapes.length], [
        place(n),
        0.05 + Math.floor(n / side ** 2) * pitch,
        place(Math.floor(n / side)),
      ]),
    );
    return pour(pebbles, { width: 0.9, top: 0.4 }, 30, 120);
  },

  /** 30,000 awake boxes, balls and capsules in a shallow heap, which is more than a processor's caches hold. */
  bulk() {
    const shapes = [box(0.7), sphere(0.4), capsule(0.25, 0.5)];
    const heap = layers({ count: 30_000, side: 71, pitch: 1.2, bottom: 1 }, shapes, random(9));
    return pour(heap, { width: 86, top: 6 }, 70, 30);
  },

  level,
};
