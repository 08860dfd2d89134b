import type { Scene, SceneBody, Shape } from '../scenes/scene.js';

/** A game prepares what it spawns once. This gives a body's prefab, which `prepare` makes on its shape's first use. */
export function prefabs<Prefab>(scene: Scene, prepare: (body: SceneBody) => Prefab): (body: number) => Prefab {
  const prepared = new Map<Shape, Prefab>();
  return (index) => {
    const body = scene.bodies[index];
    if (!prepared.has(body.shape)) prepared.set(body.shape, prepare(body));
    return prepared.get(body.shape)!;
  };
}
