import { createContext, createElement, forwardRef, useContext, useLayoutEffect, useState } from 'react';
import type { ForwardRefExoticComponent, ReactElement, ReactNode, RefAttributes } from 'react';
import type { Group, Object3D } from 'three';
import { RaycastVehicle, type RaycastVehicleOptions, type VehicleWheelOptions } from '../game/index.js';
import { PhysicsError, type Body, type MassProperties } from '../index.js';
import { meshesUnder } from './bodies/automatic.js';
import { createGroup, OwnerContext, renderGroup } from './bodies/owner.js';
import { BodyMember } from './bodies/rigid-body.js';
import { Watch } from './bodies/watch.js';
import { applyPose, type PoseProps } from './props/pose.js';
import { ownNames, splitProps, type GroupProps } from './props/split.js';
import { Assigner, changedProps, isSame, pick, toOptions, type WithArrays } from './props/values.js';
import { Member, useMember } from './world/member.js';
import type { PhysicsRoot } from './world/root.js';

/** What {@link Vehicle} takes: a `RaycastVehicle`'s options, and its controls for those who would rather not use the ref. */
export interface VehicleProps extends WithArrays<Omit<RaycastVehicleOptions, 'chassis' | 'wheels'>> {
  /** From -1, which is reverse, to 1. */
  throttle?: number;
  /** From -1, which is right, to 1. */
  steering?: number;
  /** From 0 to 1. */
  brake?: number;
  /** Locks the wheels that do not steer. */
  handbrake?: boolean;
  /** Its {@link Wheel}s, at any depth. */
  children?: ReactNode;
}

/** What {@link Wheel} takes. Its `position` is that of its hub on a parked vehicle. */
export interface WheelProps extends Omit<VehicleWheelOptions, 'object' | 'position'>, GroupProps {}

type OwnProps = Omit<VehicleProps, 'children'>;

interface WheelSource {
  readonly object: Group;
  props: Omit<VehicleWheelOptions, 'position'> & PoseProps;
}

const LIVE_NAMES = ['engineForce', 'brakeForce', 'maxSpeed', 'throttle', 'steering', 'brake', 'handbrake'] as const;
const LIVE = /* @__PURE__ */ new Set<string>(LIVE_NAMES);
const WHEEL_OPTIONS = /* @__PURE__ */ new Set(['radius', 'width', 'inertia', 'steers', 'driven', 'grip', 'suspension']);
const WHEEL_NAMES = /* @__PURE__ */ ownNames(WHEEL_OPTIONS);

class VehicleMember extends Member<OwnProps, RaycastVehicle> {
  private readonly chassis: Body;
  private readonly wheels = new Set<WheelSource>();
  private readonly contents = new Watch();
  private hasNewWheels = true;
  /** The options and the mass that the vehicle was made with. */
  private build: [options: OwnProps, mass: MassProperties | undefined] = [{}, undefined];
  private settings: Assigner | undefined;
  /** What the vehicle was made with, and the props that it has been given since. */
  private defaults: OwnProps = {};
  private assigned: OwnProps = {};

  constructor(chassis: Body, props: OwnProps) {
    super(props);
    this.chassis = chassis;
  }

  /** Returns the function that takes it off again. */
  addWheel(wheel: WheelSource): () => void {
    this.wheels.add(wheel);
    this.wheelChanged();
    return () => {
      this.wheels.delete(wheel);
      this.wheelChanged();
    };
  }

  wheelChanged(): void {
    this.hasNewWheels = true;
    this.markStale();
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    const { chassis, contents } = this;
    for (const { object } of this.wheels) contents.noteTree(object);
    this.hasNewWheels = contents.finish() || this.hasNewWheels;
    const [former, mass] = [this.ref.value, chassis.massProperties];
    if (chassis.world !== root.world) return this.markStale();
    // The springs are set for the chassis's mass.
    const needsBuilding = this.hasNewWheels || mass !== this.build[1];
    if (!isStale && !needsBuilding) return;

    const options: OwnProps = Object.fromEntries(Object.entries(this.props).filter(([name]) => !LIVE.has(name)));
    if (needsBuilding || changedProps(this.build[0], options).length > 0) {
      const hasSameEngine = isSame(this.build[0].engine, options.engine);
      this.leave(root);
      [this.build, this.hasNewWheels] = [[options, mass], false];
      const vehicle = this.make(options);
      if (vehicle) this.takeOver(vehicle, former);
      if (vehicle && former && options.engine && hasSameEngine) vehicle.gear = former.gear;
      this.ref.set(vehicle);
      root.changed();
    }
    if (!this.ref.value) return;
    this.settings?.assign((this.assigned = this.props));
    root.world.use(this.ref.value);
  }

  protected leave({ world }: PhysicsRoot): void {
    if (this.ref.value) world.removePlugin(this.ref.value);
  }

  /** Gives a new vehicle the props, and then what has been set on the `former` through its ref. */
  private takeOver(vehicle: RaycastVehicle, former: RaycastVehicle | null): void {
    const edited = LIVE_NAMES.filter((name) => former && former[name] !== (this.assigned[name] ?? this.defaults[name]));
    this.defaults = Object.fromEntries(LIVE_NAMES.map((name) => [name, vehicle[name]]));
    this.settings = new Assigner(vehicle, LIVE);
    this.settings.assign(this.props);
    for (const name of edited) Reflect.set(vehicle, name, former?.[name]);
  }

  /** There is none until every wheel has a radius, or a model to measure. */
  private make(options: OwnProps): RaycastVehicle | null {
    const drawn: Object3D[] = [];
    this.chassis.object?.traverse((object) => drawn.push(object));
    const sources = [...this.wheels].sort((a, b) => drawn.indexOf(a.object) - drawn.indexOf(b.object));
    const isSized = ({ object, props }: WheelSource): boolean =>
      (props.radius ?? options.wheelRadius) !== undefined || meshesUnder(object).length > 0;
    if (sources.length === 0 || !sources.every(isSized)) return null;
    const wheels = sources.map(({ object, props }) => {
      applyPose(object, props);
      return { ...(pick(props, WHEEL_OPTIONS) as VehicleWheelOptions), object };
    });
    return new RaycastVehicle({ ...toOptions<RaycastVehicleOptions>(options), chassis: this.chassis, wheels });
  }
}

const VehicleContext = /* @__PURE__ */ createContext<VehicleMember | null>(null);

/**
 * Makes the `RigidBody` that it is in drive on the {@link Wheel}s inside it. Its ref is its `RaycastVehicle`.
 *
 * @example
 * <RigidBody mass={1200}><Chassis /><Vehicle ref={car}>{hubs.map((hub, key) => <Wheel key={key} position={hub}><Tyre /></Wheel>)}</Vehicle></RigidBody>
 */
export const Vehicle: ForwardRefExoticComponent<VehicleProps & RefAttributes<RaycastVehicle>> =
  /* @__PURE__ */ forwardRef(function Vehicle({ children, ...props }, ref) {
    const owner = useContext(OwnerContext);
    if (!(owner instanceof BodyMember)) {
      throw new PhysicsError('Vehicle: there is no <RigidBody> above it. Render it inside that of its chassis.');
    }
    const member = useMember('Vehicle', () => new VehicleMember(owner.body, props), props, ref);
    return createElement(VehicleContext.Provider, { value: member }, children);
  });

/** One wheel of a {@link Vehicle}. Its children are moved, steered and spun, and have no colliders. */
export function Wheel(given: WheelProps): ReactElement {
  const [props, rest] = splitProps<WheelSource['props']>(given, WHEEL_NAMES, 'Wheel');
  const vehicle = useContext(VehicleContext);
  if (!vehicle) throw new PhysicsError('Wheel: there is no <Vehicle> above it. Render it inside one.');
  const [wheel] = useState((): WheelSource => ({ object: createGroup(props), props }));
  useLayoutEffect(() => vehicle.addWheel(wheel), [vehicle, wheel]);
  useLayoutEffect(() => {
    if (changedProps(wheel.props, props).length > 0) vehicle.wheelChanged();
    wheel.props = props;
  });
  return renderGroup(wheel.object, rest, null);
}
