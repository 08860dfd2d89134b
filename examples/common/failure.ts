// Shows an uncaught error on the page. The build inlines this in every head, so that it runs even if no module does.
{
  const add = <Tag extends keyof HTMLElementTagNameMap>(parent: Element, tag: Tag, textContent = '') =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent }));

  const show = (cause: unknown): void => {
    // Later errors tend to follow from the first.
    if (document.querySelector('.failure')) return;
    const box = add(document.body, 'section');
    box.className = 'failure';
    box.setAttribute('role', 'alert');
    add(box, 'h2', 'This page could not run');
    add(box, 'p', cause instanceof Error ? cause.message : String(cause));
    const actions = add(box, 'nav');
    add(actions, 'a', '← Examples').href = '../';
    add(actions, 'button', 'Try again').onclick = () => location.reload();
    add(actions, 'button', 'Close').onclick = () => box.remove();
    for (const action of actions.children) action.className = 'button';
  };

  /** A script can fail before the body is parsed. */
  const report = (cause: unknown): void => {
    if (document.readyState === 'loading') addEventListener('DOMContentLoaded', () => show(cause));
    else show(cause);
  };

  addEventListener('unhandledrejection', ({ reason }) => report(reason));
  // A script's failure to load does not bubble. Events with no error are the browser's notices, which stop nothing.
  addEventListener(
    'error',
    ({ target, error }) => {
      if (target instanceof HTMLScriptElement)
        report(`The script ${target.src}, or one that it imports, did not load.`);
      else if (error) report(error);
    },
    { capture: true },
  );
}
