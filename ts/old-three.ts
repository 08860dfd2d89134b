// The declarations of three r160 and r161 lack two interfaces that ours name. In later ones these merge with their equals.
export {};

declare module 'three' {
  interface Vector3Like {
    readonly x: number;
    readonly y: number;
    readonly z: number;
  }

  interface QuaternionLike {
    readonly x: number;
    readonly y: number;
    readonly z: number;
    readonly w: number;
  }
}
