import type { Body, World } from 'clatter';
import type { Vector3Tuple } from 'three';

export interface Launch {
  /** Steps in which every body is launched once. */
  period: number;
  velocity?: Vector3Tuple;
}

/** Sends bodies off in turn from where they are now, again and again. Each is absent until its first turn. */
export function relaunch(world: World, name: string, bodies: Body[], { period, velocity = [0, 0, 0] }: Launch): void {
  const starts = bodies.map((body) => [body.position.clone(), body.quaternion.clone()] as const);
  const interval = Math.round(period / bodies.length);
  for (const body of bodies) body.enabled = body.object!.visible = false;
  world.use({
    name,
    beforeStep() {
      if (world.stepCount % interval !== 0) return;
      const turn = (world.stepCount / interval) % bodies.length;
      const body = bodies[turn];
      body.enabled = body.object!.visible = true;
      body.setPose(...starts[turn]);
      body.velocity.fromArray(velocity);
      body.angularVelocity.set(0, 0, 0);
    },
  });
}
