import type { Object3D } from 'three';
import { Decomposer } from './decomposer.js';
import { Hulls } from './hulls.js';
import { Model, MODEL_SIZE } from './model.js';
import { readModel } from './read.js';

/** A longer name or message would push the controls off the screen. */
const shorten = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);

/** Takes the model and the tolerance that the visitor asks for, and reports how it went. What is shown stays until its successor is ready. */
export class Chooser {
  private readonly slider = document.querySelector<HTMLInputElement>('#tolerance')!;
  private readonly report = document.querySelector('#report')!;
  private readonly complaint = document.querySelector('#complaint')!;
  private readonly decomposer = new Decomposer();
  private shown?: { model: Model; hulls: Hulls; summary: string };
  /** The latest choice, which may still be loading. */
  private wanted?: { name: string; model: Model | Promise<Model> };
  private requests = 0;

  constructor(private readonly onReady: (model: Model, hulls: Hulls) => void) {
    const showPercent = () => (document.querySelector('#percent')!.textContent = `${this.slider.value}%`);
    this.slider.addEventListener('input', showPercent);
    this.slider.addEventListener('change', () => void this.refresh());
    showPercent();
  }

  open(file: File): Promise<void> {
    return this.choose(shorten(file.name, 40), () => readModel(file));
  }

  choose(name: string, load: () => Object3D | Promise<Object3D>): Promise<void> {
    this.wanted = { name, model: Promise.resolve(load()).then((object) => new Model(name, object)) };
    return this.refresh();
  }

  private async refresh(): Promise<void> {
    const { wanted } = this;
    if (!wanted) return;
    const request = ++this.requests;
    this.decomposer.cancel();
    this.report.textContent = `${wanted.name}: finding hulls…`;
    this.complaint.textContent = '';
    try {
      const model = await wanted.model;
      if (request !== this.requests) return;
      const answer = await this.decomposer.run(model.geometry, (this.slider.valueAsNumber / 100) * MODEL_SIZE);
      if (!answer) return;
      const count = `${answer.hulls.length} ${answer.hulls.length === 1 ? 'hull' : 'hulls'}`;
      const error = ((100 * answer.error) / MODEL_SIZE).toFixed(1);
      this.show(
        model,
        new Hulls(answer.hulls),
        `${model.name}: ${count}, ${error}% error, ${answer.seconds.toFixed(2)} s`,
      );
    } catch (error) {
      if (request === this.requests) this.refuse(wanted.name, error);
    }
  }

  private show(model: Model, hulls: Hulls, summary: string): void {
    const old = this.shown;
    this.onReady(model, hulls);
    this.shown = { model, hulls, summary };
    this.report.textContent = summary;
    old?.hulls.dispose();
    if (old?.model !== model) old?.model.dispose();
  }

  private refuse(name: string, error: unknown): void {
    const { shown } = this;
    const reason = error instanceof Error ? error.message : String(error);
    this.complaint.textContent = `Could not use ${name}. ${shorten(reason, 160)}`;
    this.report.textContent = shown?.summary ?? '';
    this.wanted = shown && { name: shown.model.name, model: shown.model };
  }
}
