//! The records of characters and vehicles, which JavaScript keeps and lends to wasm for a step.

use wasm_bindgen::prelude::*;

/// All of a character but its body. Wasm reads what lies before `Position`, and writes from `IsCrouching` on.
#[wasm_bindgen]
pub enum CharacterRecord {
    /// Its body's slot.
    Body = 0,
    /// Its height, radius, crouching height, step height, mass and push force, and the cosine and sine of its steepest slope.
    Build = 1,
    Up = 9,
    Wish = 12,
    WantsToCrouch = 15,
    IsCrouching,
    Momentum = 17,
    IsThrown = 20,
    GroundVelocity = 21,
    Rise = 24,
    /// A body's slot, or -1.
    Platform,
    Foothold = 26,
    Expected = 29,
    Intent = 32,
    Stretch = 35,
    /// Its body's, as the step left them. A difference from these is the program's edit.
    Position = 36,
    Velocity = 39,
    HitCount = 42,
    /// A `HitRecord`, whose body is -1 if there is none. Wasm reads this too. Up to eight more follow, for its hits.
    Ground = 43,
    Length = 142,
}

/// A vehicle without its wheels. Wasm only reads it.
#[wasm_bindgen]
pub enum VehicleRecord {
    /// Its chassis's slot.
    Chassis = 0,
    WheelCount,
    Up = 2,
    Forward = 5,
    RollingResistance = 8,
    RollInfluence,
    MaxSteeringAngle,
    Wheelbase,
    /// The slip ratio at the peak, the sine of the slip angle there, the sliding grip and the load sensitivity, or zeros.
    Tyre = 12,
    LimitedSlip = 16,
    TrackSpeed,
    LeanSine,
    Downforce,
    Drag,
    /// Of all the wheels together.
    BrakeForce,
    DriveSpeed,
    /// The least, then the most.
    DriveForces = 23,
    /// From here on is its state.
    Throttle = 25,
    Brake,
    Steering,
    Handbrake,
    /// These two are TypeScript's own.
    Gear,
    ShiftTime,
    Length,
}

/// A wheel. Its state starts at `DriveTorque`, and wasm writes from `Compression` on.
#[wasm_bindgen]
pub enum WheelRecord {
    Position = 0,
    Radius = 3,
    Width,
    Travel,
    Frequency,
    DampingRatio,
    AntiRoll,
    Grip,
    /// How far it is ahead of the steering's pivot, then to the left of it.
    Place = 10,
    DriveShare = 12,
    TreadMass,
    Steers,
    Opposite,
    Shaft,
    DriveTorque,
    BrakeTorque,
    SteeringOffset,
    Compression,
    Strut,
    Stretch = 22,
    GroundSpeeds = 24,
    RememberedSpeeds = 27,
    Forces = 30,
    TreadSpeed = 33,
    RoadSpeeds = 34,
    Load = 36,
    IsSkidding,
    SpinAngle,
    /// The sine, then the cosine.
    Steering = 39,
    /// A `HitRecord`, whose body is -1 if there is none.
    Ground = 41,
    Length = 52,
}
