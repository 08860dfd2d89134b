import { printHead, printRow } from '../table.js';
import type { ReactResult } from '../trials/react.js';
import { medianOf, type Plan } from './plan.js';

const [COUNT, FRAMES] = [5000, 240];
const HAVE_BINDINGS = ['clatter', 'rapier'];

/** `clatter/react` beside @react-three/rapier, with a component for each body and with instances. */
export async function compareReact({ engines, rounds }: Plan): Promise<void> {
  // React's development build checks everything, and would hide the bindings' own costs.
  process.env.NODE_ENV = 'production';
  for (const way of ['components', 'instances']) {
    const columns = ['mount ms', 'frame ms', `all of ${FRAMES} ms`, 'mean height m'];
    printHead(`${COUNT} cubes in React, as ${way}`, 'engine', columns);
    for (const engine of engines.filter((name) => HAVE_BINDINGS.includes(name))) {
      const { mount, frame, height } = await medianOf<ReactResult>(rounds, 'react', engine, way, COUNT, FRAMES);
      printRow(engine, [mount, frame, mount + FRAMES * frame, height]);
    }
  }
}
