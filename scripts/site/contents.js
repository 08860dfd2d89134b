// The manual's order and grouping, which are those of the README's tables.

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {{ name: string, title: string }[]} pages A page's name is that of its file in docs/, without `.md`.
 */

/**
 * Each heading that has a table of pages under it.
 * @param {string} readme
 * @returns {Section[]}
 */
export function readContents(readme) {
  return readme
    .split(/^#+ /m)
    .map((text) => ({
      title: text.split('\n')[0].trim(),
      pages: [...text.matchAll(/^\| \[(.+?)\]\(docs\/([\w-]+)\.md\)/gm)].map(([, title, name]) => ({ name, title })),
    }))
    .filter(({ pages }) => pages.length > 0);
}
