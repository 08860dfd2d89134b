import { Body, FixedJoint, SphereCollider, World } from 'clatter';
import { addComponent, ScenePhysics } from 'clatter/scene';
import { initThreads } from 'clatter/threads';
import { BoxGeometry, Object3D } from 'three';

/** Does all that holds something weakly, or needs threads. */
export default async function useOptionalFeatures() {
  const threads = await initThreads({ count: 2 });
  const world = new World();
  const bodyA = world.addBody(new Body({ colliders: [new SphereCollider({ radius: 0.5 })] }));
  const joint = world.addJoint(new FixedJoint({ bodyA, breakForce: 1 }));
  const whole = world.saveState();
  world.fixedStep();
  const broken = [joint.broken];
  world.restoreState(whole);
  broken.push(joint.broken);

  const crate = new Object3D();
  addComponent(crate, 'collision', { type: 'mesh', convexHull: true, renderAsset: new BoxGeometry() });
  addComponent(crate, 'rigidbody', { type: 'dynamic' });
  const physics = world.use(new ScenePhysics());
  const first = physics.addObject(crate);
  const saved = world.saveState();
  physics.removeObject(crate);
  physics.addObject(crate);
  world.restoreState(saved);
  const isFirstBack = physics.bodyOf(crate) === first;
  world.dispose();
  return { hasWeakRef: typeof WeakRef === 'function', threads, broken, isFirstBack };
}
