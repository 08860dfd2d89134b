import { energyMeter, massOf } from './energy.js';
import type { Observer } from './lab.js';

const print = (values: Iterable<number>) => [...values].map((value) => value.toFixed(4)).join(' ');

/** Prints the energy, and each body's state and contacts. */
export const printStep: Observer = (world, bodies) => {
  const dynamic = bodies.filter(({ isDynamic }) => isDynamic);
  const energy = dynamic.length > 0 ? `, ${print([energyMeter(dynamic)() / massOf(dynamic)])} J/kg` : '';
  console.log(`step ${world.stepCount}${energy}`);
  bodies.forEach(({ position, quaternion, velocity, angularVelocity, isSleeping, contacts }, index) => {
    const motion = isSleeping ? 'asleep' : `velocity ${print(velocity)}  spin ${print(angularVelocity)}`;
    console.log(`  body ${index} at ${print(position)}  turned ${print(quaternion.toArray())}  ${motion}`);
    for (const { point, normal, depth } of contacts) {
      console.log(`    contact at ${print(point)}  normal ${print(normal)}  depth ${print([depth])}`);
    }
  });
};
