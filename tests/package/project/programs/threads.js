import { initThreads } from 'clatter/threads';
import dropCrates from './pile.js';

export default async function dropOnTwoThreads() {
  return { count: await initThreads({ count: 2 }), positions: dropCrates() };
}
