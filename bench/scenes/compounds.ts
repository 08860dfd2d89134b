// Timed scenes of bodies that have many parts.
import { random, times, type Vector } from './math.js';
import { box, layers, pit, sceneOf } from './parts.js';
import type { Compound, Part, SpeedScene } from './scene.js';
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

/** Copies of a shape pouring into a pit, which they should fill no higher than `top`. */
function pour(shape: Compound, count: number, side: number, top: number): SpeedScene {
  const pitch = 1.3;
  const width = side * pitch + 0.8;
  const isInside = ([x, y, z]: Vector) => y > 0 && y < top && Math.max(Math.abs(x), Math.abs(z)) < width / 2;
  return {
    ...sceneOf([...pit(width), ...layers({ count, side, pitch, bottom: 1 }, [shape], random(1))]),
    warmUp: 60,
    steps: 200,
    check: everyBody(isInside, 'out of the heap'),
  };
}

export const compoundScenes: Record<string, () => SpeedScene> = {
  /** 500 chairs of six boxes. */
  chairs: () => pour(chair, 500, 7, 8),
  /** 150 bowls of 36 hulls. */
  bowls: () => pour(bowl(), 150, 5, 6),
};
