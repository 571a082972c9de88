// The script of the page. It is bundled when a report is written.
import { h, hydrate } from 'preact';
import { Viewer } from './viewer.js';

for (const data of document.querySelectorAll('script[type="application/json"]')) {
  hydrate(
    h(Viewer, { view: JSON.parse(data.textContent) }),
    data.previousElementSibling as Element,
  );
}

for (const button of document.querySelectorAll<HTMLButtonElement>('button.copy')) {
  const line = button.previousElementSibling as Element;
  button.hidden = false;
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(line.textContent);
      button.textContent = 'Copied';
    } catch {
      // A page that comes over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(line);
      button.textContent = 'Selected: press Ctrl+C';
    }
  });
}
