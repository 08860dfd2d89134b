// After a refused step, a game corrects what the message names, and steps again.
import type { Rows } from 'clatter/rows';
import { isRefusal } from './checks.js';

/** Returns whether the message led to something that could be corrected. */
function correct(w: Rows, message: string, onWorldEdit: () => void): boolean {
  const [, id, field] = /\brow (\d+)(?: \(\w+\): data\.(\w+))?/.exec(message) ?? [];
  const row = w.get(Number(id));
  const [worldRow] = w.all('box3d');
  if (row && field && row.data?.[field] != null) row.data = { ...row.data, [field]: undefined };
  else if (row) w.end(row);
  else if (/\.(ground|props)\(w|lists ground|\.chunk\b/.test(message) && worldRow?.data?.ground?.length) {
    worldRow.data = { ...worldRow.data, ground: [] };
  } else if (/world\.box3d|options\.assets|\.kinds\(w\) /.test(message)) {
    const [, part] = /world\.box3d\.(\w+)/.exec(message) ?? [];
    const parts = Object.entries(w.world.box3d ?? {});
    const others = parts.filter(([name]) => name !== part);
    w.world.box3d = others.length < parts.length ? Object.fromEntries(others) : {};
    onWorldEdit();
  } else return false;
  return true;
}

/** Steps until a step is accepted. Throws whatever is no refusal. */
export function findRecoveryFlaw(w: Rows, onWorldEdit: () => void): string | undefined {
  for (let attempts = 20 + 5 * w.rows.length; attempts > 0; attempts--) {
    try {
      // Without a world row, a step would prove nothing.
      if (w.all('box3d').length === 0) w.spawn('box3d');
      w.step();
      return undefined;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (!correct(w, error.message, onWorldEdit)) return `a refused step names nothing to correct: ${error.message}`;
    }
  }
  return 'no correction lets the world step';
}
