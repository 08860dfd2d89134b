// Judges a drop of the props example.
import type { Body, World } from 'clatter';

/**
 * Steps a world whose props have just been let go, until they all sleep or 30 s have passed, and describes those that
 * went wrong. It refers to nothing outside itself, so that it can be sent to a page.
 */
export function watchDrop(world: World) {
  const SECONDS = 30;
  /** A heavy prop that lands on one end of a plank throws a light one off the other, faster than either fell. */
  const LEVERING = 1.5;
  /** No ground within the walls is lower. */
  const FLOOR = -1;

  const props = world.bodies.filter((body) => body.isDynamic);
  const pieces = world.bodies.filter((body) => !body.isDynamic);
  const isGround = (body: Body) => body.object.name.startsWith('ground');
  const label = (body: Body) =>
    `${body.object.name} ${props.indexOf(body)} at (${body.position.toArray().map((value) => value.toFixed(2))})`;

  const records = props.map((body) => {
    const freeFall = Math.sqrt(2 * world.gravity.length() * (body.worldCenterOfMass.y - FLOOR));
    return { body, freeFall, ratio: 0, note: '' };
  });
  let steps = 0;
  while (steps < Math.round(SECONDS / world.timestep) && props.some((body) => !body.isSleeping)) {
    world.fixedStep();
    steps++;
    for (const record of records) {
      const ratio = record.body.velocity.length() / record.freeFall;
      record.ratio = Math.max(record.ratio, ratio);
      if (ratio > LEVERING) record.note ||= `${label(record.body)}: ${ratio.toFixed(2)} × free fall in step ${steps}`;
    }
  }

  /** Says what the middle of a prop's first collider is under or inside, if anything. */
  function burial(body: Body): string | undefined {
    const middle = body.pointToWorld(body.colliders[0].offset);
    if (!world.castRay(middle, { x: 0, y: -1, z: 0 }, { filter: isGround })) return 'under the ground';
    const ways = [-1, 1].flatMap((way) => ['x', 'y', 'z'].map((axis) => ({ x: 0, y: 0, z: 0, [axis]: way })));
    const around = pieces.find(
      (piece) =>
        !isGround(piece) && ways.every((way) => world.castRay(middle, way, { filter: (hit) => hit === piece })),
    );
    return around && `inside ${around.object.name}`;
  }

  const motion = ({ velocity, angularVelocity }: Body) =>
    `${velocity.length().toFixed(3)} m/s, ${angularVelocity.length().toFixed(3)} rad/s`;
  return {
    props: props.length,
    seconds: steps * world.timestep,
    fastest: Math.max(...records.map(({ ratio }) => ratio)),
    awake: props.filter((body) => !body.isSleeping).map((body) => `${label(body)}: ${motion(body)}`),
    tooFast: records.filter(({ note }) => note).map(({ note }) => note),
    sunk: props.filter(burial).map((body) => `${label(body)}: ${burial(body)}`),
  };
}
