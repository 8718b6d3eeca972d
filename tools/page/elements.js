/* Making elements. A string only ever becomes a text node, so a program's text stays text.
 *
 * The page's scripts are joined into one module, in the order that page.c gives. */
/* exported byId, element, reveal, hex, counted */

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/* Scrolls `pane` as little as brings `child` into view, so that what is shown seldom moves. */
function reveal(pane, child, margin) {
  const outer = pane.getBoundingClientRect();
  const inner = child.getBoundingClientRect();
  const room = Math.max(0, Math.min(margin, (pane.clientHeight - inner.height) / 2));
  const above = inner.top - room - outer.top;
  const below = inner.bottom + room - outer.top - pane.clientHeight;
  if (above < 0)
    pane.scrollTop += above;
  else if (below > 0)
    pane.scrollTop += below;
}

/* `value` is a number, or the kernel's "0x...", which may be too large for one. */
function hex(value, digits) {
  return (typeof value === 'string' ? value.slice(2) : value.toString(16)).padStart(digits, '0');
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
