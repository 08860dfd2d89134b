import dropBall from './ball.js';
import listNames from './entry-points.js';

/** Both at once, for a host that is slow to build. */
export default () => ({ heights: dropBall(), names: listNames() });
