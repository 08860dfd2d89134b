// Passes a world's events on to the props of the bodies and the colliders that they concern.
import { Vector3, type Object3D } from 'three';
import type { Body, Collider, Contact, ContactEvent, Joint, JointBreakEvent, Plugin, World } from '../../index.js';

/** One side of an event. */
export interface CollisionTarget {
  /** Its body. */
  rigidBody: Body;
  /** The collider that is involved. */
  collider: Collider;
  /** The group that the `RigidBody` renders, or the mesh of an instance. */
  rigidBodyObject: Object3D | undefined;
  /** The mesh that the collider was fitted to, or the group that its component renders. */
  colliderObject: Object3D | undefined;
}

/** What every event between two colliders has. */
export interface CollisionPayload {
  /** The side whose prop is being called. */
  target: CollisionTarget;
  /** The other side. */
  other: CollisionTarget;
}

/** What `onCollisionEnter` is given. */
export interface CollisionEnterPayload extends CollisionPayload {
  /** The points at which they touch. Their normals point toward `target`, unless `flipped`. */
  contacts: Contact[];
  /** Whether `target` is the contacts' B. */
  flipped: boolean;
  /** How fast the two were closing, in m/s. */
  speed: number;
}

/** What `onContactForce` is given. It leaves out friction. */
export interface ContactForcePayload extends CollisionPayload {
  /** The sum of the forces on `target`, in N. */
  totalForce: Vector3;
  /** The sum of their magnitudes. */
  totalForceMagnitude: number;
  /** The direction of the greatest. */
  maxForceDirection: Vector3;
  /** Its magnitude. */
  maxForceMagnitude: number;
}

/** The events of a collider, or of all the colliders of a body. */
export interface ColliderEventProps {
  /** It starts to push on another collider. */
  onCollisionEnter?: (payload: CollisionEnterPayload) => void;
  /** The two part. */
  onCollisionExit?: (payload: CollisionPayload) => void;
  /** It starts to overlap another collider, and one of the two is a sensor. */
  onIntersectionEnter?: (payload: CollisionPayload) => void;
  /** The two stop overlapping. */
  onIntersectionExit?: (payload: CollisionPayload) => void;
}

/** The events of a body. */
export interface BodyEventProps extends ColliderEventProps {
  /** Called after each step that it is awake for, once for each pair of colliders that push. */
  onContactForce?: (payload: ContactForcePayload) => void;
  /** It falls asleep. */
  onSleep?: (body: Body) => void;
  /** It wakes. */
  onWake?: (body: Body) => void;
}

export const COLLIDER_EVENTS = ['onCollisionEnter', 'onCollisionExit', 'onIntersectionEnter', 'onIntersectionExit'];
export const BODY_EVENTS = [...COLLIDER_EVENTS, 'onContactForce', 'onSleep', 'onWake'];

/** What each collider that a component made stands for. */
export const colliderObjects = /* @__PURE__ */ new WeakMap<Collider, Object3D>();

function targetOf(rigidBody: Body, collider: Collider): CollisionTarget {
  const rigidBodyObject = rigidBody.object ?? rigidBody.instance?.mesh;
  return { rigidBody, collider, rigidBodyObject, colliderObject: colliderObjects.get(collider) };
}

function contactForcesOn(body: Body, timestep: number): ContactForcePayload[] {
  const payloads: ContactForcePayload[] = [];
  for (const { bodyA, bodyB, colliderA, colliderB, normal, normalImpulse } of body.contacts) {
    const sides = [targetOf(bodyA, colliderA), targetOf(bodyB, colliderB)];
    const [target, other] = bodyA === body ? sides : sides.reverse();
    const [direction, magnitude] = [bodyA === body ? normal : normal.negate(), normalImpulse / timestep];
    let payload = payloads.find(
      (it) =>
        it.target.collider === target.collider &&
        it.other.collider === other.collider &&
        it.other.rigidBody === other.rigidBody,
    );
    if (!payload) {
      const sums = { totalForce: new Vector3(), totalForceMagnitude: 0, maxForceMagnitude: 0 };
      payloads.push((payload = { target, other, maxForceDirection: direction, ...sums }));
    }
    payload.totalForce.addScaledVector(direction, magnitude);
    payload.totalForceMagnitude += magnitude;
    if (magnitude > payload.maxForceMagnitude)
      [payload.maxForceMagnitude, payload.maxForceDirection] = [magnitude, direction];
  }
  return payloads;
}

/** Handlers of one kind. The world is listened to only while there are any, as that has a cost in every step. */
class Handlers<Key, Props> {
  readonly byKey = new Map<Key, Props>();
  private readonly subscribe: () => (() => void)[];
  private subscriptions: (() => void)[] | undefined;

  constructor(subscribe: () => (() => void)[]) {
    this.subscribe = subscribe;
  }

  set(key: Key, props: Props | undefined): void {
    if (props) this.byKey.set(key, props);
    else if (!this.byKey.delete(key)) return;
    if (this.byKey.size > 0) return void (this.subscriptions ??= this.subscribe());
    this.subscriptions?.forEach((unsubscribe) => unsubscribe());
    this.subscriptions = undefined;
  }
}

type PairHandlers = Handlers<Body | Collider, ColliderEventProps>;

export class EventRouter {
  private readonly contacts: PairHandlers;
  private readonly sensors: PairHandlers;
  private readonly polled: Handlers<Body, BodyEventProps>;
  private readonly breaks: Handlers<Joint, (event: JointBreakEvent) => void>;
  private readonly sleepers = new WeakSet<Body>();

  constructor(world: World) {
    this.contacts = new Handlers(() => [
      world.on('contactBegin', (event) => this.sendContact('onCollisionEnter', event)),
      world.on('contactEnd', (event) => this.sendContact('onCollisionExit', event)),
    ]);
    this.sensors = new Handlers(() =>
      (['sensorEnter', 'sensorExit'] as const).map((name) =>
        world.on(name, ({ sensorBody, sensor, body, collider }) => {
          const prop = name === 'sensorEnter' ? 'onIntersectionEnter' : 'onIntersectionExit';
          const [a, b] = [targetOf(sensorBody, sensor), targetOf(body, collider)];
          send(this.sensors, prop, { target: a, other: b });
          send(this.sensors, prop, { target: b, other: a });
        }),
      ),
    );
    const poller: Plugin = { name: 'react-events', afterStep: (_, timestep) => this.poll(timestep) };
    this.polled = new Handlers(() => [world.use(poller)].map((plugin) => () => world.removePlugin(plugin)));
    this.breaks = new Handlers(() => [world.on('jointBreak', (event) => this.breaks.byKey.get(event.joint)?.(event))]);
  }

  /** Without props, it stops listening. */
  listenToCollider(key: Body | Collider, props?: ColliderEventProps): void {
    this.contacts.set(key, (props?.onCollisionEnter || props?.onCollisionExit) && props);
    this.sensors.set(key, (props?.onIntersectionEnter || props?.onIntersectionExit) && props);
  }

  listenToBody(body: Body, props?: BodyEventProps): void {
    this.listenToCollider(body, props);
    this.polled.set(body, (props?.onContactForce || props?.onSleep || props?.onWake) && props);
  }

  listenToJoint(joint: Joint, onBreak?: (event: JointBreakEvent) => void): void {
    this.breaks.set(joint, onBreak);
  }

  private sendContact(prop: 'onCollisionEnter' | 'onCollisionExit', event: ContactEvent): void {
    const { bodyA, bodyB, colliderA, colliderB, contacts, speed } = event;
    const [a, b] = [targetOf(bodyA, colliderA), targetOf(bodyB, colliderB)];
    send<CollisionEnterPayload>(this.contacts, prop, { target: a, other: b, contacts, speed, flipped: false });
    send<CollisionEnterPayload>(this.contacts, prop, { target: b, other: a, contacts, speed, flipped: true });
  }

  private poll(timestep: number): void {
    const { sleepers } = this;
    for (const [body, { onContactForce, onSleep, onWake }] of this.polled.byKey) {
      const { isSleeping } = body;
      const notify = isSleeping === sleepers.has(body) ? undefined : isSleeping ? onSleep : onWake;
      if (isSleeping) sleepers.add(body);
      else sleepers.delete(body);
      if (notify) notify(body);
      if (onContactForce && !isSleeping) for (const payload of contactForcesOn(body, timestep)) onContactForce(payload);
    }
  }
}

function send<Payload extends CollisionPayload>(
  { byKey }: PairHandlers,
  prop: keyof ColliderEventProps,
  payload: Payload,
): void {
  for (const key of [payload.target.collider, payload.target.rigidBody]) {
    // A handler that is given on a condition may be false.
    const handler = byKey.get(key)?.[prop] as ((payload: Payload) => void) | undefined;
    if (handler) handler(payload);
  }
}
