// Shows the objective, the score and the finish screen.
import type { Stage } from '../common/stage.js';
import type { Game } from './game.js';
import { OBJECTIVES } from './objectives.js';

/** The seconds for which the bell swings before the finish screen appears. */
const FINISH_DELAY = 1.2;

function formatTime(seconds: number): string {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

/** Leaves equal text alone, or a screen reader would announce it in every frame. */
function write(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function addHud(stage: Stage, game: Game): void {
  const field = (id: string) => document.getElementById(id)!;
  const bar = document.querySelector('progress')!;
  const finish = document.querySelector('dialog')!;
  const jumpCaption = [...document.querySelectorAll('.pad .key')].at(-1)!.firstChild!;
  const carHint = stage.label('Press Car (E) to drive', [0, 1.5, 0], game.car.body.object);
  let finishTime = Infinity;
  let best = Infinity;

  bar.max = OBJECTIVES.length;
  field('again').onclick = () => game.restart();
  // A player who crosses the line with Space held has not asked to play again.
  finish.addEventListener('keydown', (event) => event.repeat && event.preventDefault());

  game.addEventListener('finish', () => {
    const { time, falls, collected } = game.progress;
    finishTime = game.world.time + FINISH_DELAY;
    best = Math.min(best, time);
    write(field('final-time'), formatTime(time));
    write(field('final-stars'), `${collected.size} of ${game.stars.length}`);
    write(field('falls'), `${falls}`);
    write(field('best'), formatTime(best));
  });
  game.addEventListener('restart', () => {
    finishTime = Infinity;
    finish.close();
  });

  stage.onFrame(() => {
    const { objective, progress, stars, world } = game;
    write(field('goal'), objective?.text ?? 'You rang the bell!');
    write(field('time'), formatTime(progress.time));
    write(field('stars'), `★ ${progress.collected.size}/${stars.length}`);
    write(jumpCaption, progress.isDriving ? 'Brake' : 'Jump');
    document.body.classList.toggle('playing', progress.time > 0);
    bar.value = progress.objective;
    carHint.style.visibility = game.isNearCar && objective ? '' : 'hidden';
    if (world.time >= finishTime && !finish.open) finish.show();
  });
}
