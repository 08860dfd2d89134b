'use client';
export { Canvas } from '@react-three/fiber';
