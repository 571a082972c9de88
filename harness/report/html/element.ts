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
