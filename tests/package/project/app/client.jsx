'use client';
import { useEffect } from 'react';
import run from '../src/program.js';

export default function Client({ server }) {
  useEffect(() => {
    globalThis.result = Promise.resolve(run()).then((client) => ({ server, client }));
  }, [server]);
  return null;
}
