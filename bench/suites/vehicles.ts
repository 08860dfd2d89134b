import { printHead, printRow } from '../table.js';
import type { VehiclesResult } from '../trials/vehicles.js';
import { medianOf, type Plan } from './plan.js';

/** clatter's vehicle and Jolt's, on rays and on cylinders. */
export async function compareVehicles({ engines, rounds }: Plan): Promise<void> {
  printHead('100 cars on rolling ground', 'engine', ['ms a step', 'mean m/s', 'overturned']);
  for (const wheels of ['rays', 'cylinders']) {
    for (const engine of engines.filter((name) => name === 'clatter' || name === 'jolt')) {
      const { mean, speed, overturned } = await medianOf<VehiclesResult>(rounds, 'vehicles', engine, wheels);
      printRow(`${engine}, ${wheels}`, [mean, speed, overturned]);
    }
  }
}
