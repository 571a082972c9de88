// The script of the page. It is bundled when a report is written.
import { h, hydrate } from 'preact';
import { Viewer } from './viewer.js';

for (const data of document.querySelectorAll('script[type="application/json"]')) {
  hydrate(
    h(Viewer, { view: JSON.parse(data.textContent) }),
    data.previousElementSibling as Element,
  );
}
