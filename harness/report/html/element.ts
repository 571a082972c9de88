import { type ComponentChildren, h, type VNode } from 'preact';
import { plainText } from '../../plumbing/text.js';

/** Preact escapes markup. This also spells out what a page would hide or obey, as the terminal does. */
function legible(child: ComponentChildren): ComponentChildren {
  if (Array.isArray(child)) return child.map(legible);
  return typeof child === 'string' ? plainText(child) : child;
}

/** @param attributes A string stands for the class. */
export function element(
  tag: string,
  attributes: string | Record<string, unknown>,
  ...children: ComponentChildren[]
): VNode {
  const props = typeof attributes === 'string' ? { class: attributes || undefined } : attributes;
  return h(tag, props, ...children.map(legible)) as VNode;
}

/** Keeps one long name or value from swelling the page. */
export function clipped(text: string, lengthMax = 400): string {
  return text.length > lengthMax ? `${text.slice(0, lengthMax)}…` : text;
}

/** The text, marked from the first character in which it departs from the other. */
export function contrasted(text: string, other: string): ComponentChildren {
  const [own, others] = [[...text], [...other]];
  const start = own.findIndex((character, index) => character !== others[index]);
  if (start < 0) return text;
  return [own.slice(0, start).join(''), element('mark', '', own.slice(start).join(''))];
}

/** @param entries The classes that draw a sample, and what it means. */
export function legend(entries: (false | undefined | [sample: string, meaning: string])[]): VNode {
  const items = entries.map(
    (entry) => entry && element('li', '', element('span', entry[0]), entry[1]),
  );
  return element('ul', { class: 'legend', 'aria-label': 'Legend' }, items);
}

export function button(attributes: Record<string, unknown>, onClick: () => void, label: string) {
  return element('button', { type: 'button', ...attributes, onClick }, label);
}
