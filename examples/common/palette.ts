export const RED = 0xe4572e;
export const YELLOW = 0xf3a712;
export const TEAL = 0x17a398;
export const BLUE = 0x3d82d6;
export const CHALK = 0xe8e2d6;
export const SLATE = 0x6b7788;
