/* Arrows leave a box on its right, run up or down a lane, and come back to their target's box.
 * The chain gets the innermost lane, then come the others from short to long. */
/* global byId */
/* exported drawArrows, rowAt */

const END_OFFSET = 5; /* keeps the two ends apart on a row that is both a start and a target */
const FIRST_LANE = 18;
const LANE_WIDTH = 10;
const HALF_LINE = 12;

/* A row is {part, node}. Registers have no address, so they are never found. */
function rowAt(rows, address) {
  return rows.find(({part}) => address - part.address >= 0 && address - part.address < part.size);
}

/* The height of one of a row's bytes. Its lowest address is at the end that the stack grows to. */
function levelOf(row, address, isFlipped) {
  const box = row.node.getBoundingClientRect();
  if (row.node.classList.contains('word')) return box.top + box.height / 2;
  const part = (address - row.part.address) / row.part.size;
  const distance = HALF_LINE + part * (box.height - HALF_LINE - END_OFFSET);
  return isFlipped ? box.top + distance : box.bottom - distance;
}

function findArrows(rows, isFlipped) {
  const targets = new Map(rows.filter((row) => row.part.target)
                              .map((row) => [row, rowAt(rows, row.part.target)])
                              .filter(([, target]) => target));
  const targeted = new Set(targets.values());
  const offset = isFlipped ? -END_OFFSET : END_OFFSET;
  return [...targets].map(([row, target]) => {
    const box = row.node.getBoundingClientRect();
    return {
      from: box.top + box.height / 2 - (targeted.has(row) ? offset : 0),
      to: levelOf(target, row.part.target, isFlipped) + (targets.has(target) ? offset : 0),
      isLink: Boolean(row.part.link),
    };
  });
}

/* Arrows of one kind to one place may join. */
function collide(one, other) {
  if (one.lane !== other.lane || (one.to === other.to && one.isLink === other.isLink)) return false;
  return Math.min(one.from, one.to) <= Math.max(other.from, other.to) &&
      Math.min(other.from, other.to) <= Math.max(one.from, one.to);
}

function assignLanes(arrows) {
  const length = (arrow) => Math.abs(arrow.to - arrow.from);
  arrows.sort((one, other) => other.isLink - one.isLink || length(one) - length(other));
  arrows.forEach((arrow, index) => {
    const placed = arrows.slice(0, index);
    for (arrow.lane = 0; placed.some((other) => collide(other, arrow));) arrow.lane++;
  });
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId('arrows').namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function arrowShape(edge, lane, from, to, isLink) {
  const bend = Math.min(5, Math.abs(to - from) / 2);
  const down = to > from ? bend : -bend;
  const route = `M${edge} ${from}H${lane - bend}q${bend} 0 ${bend} ${down}` +
      `V${to - down}q0 ${down} ${- bend} ${down}H${edge + 9}`;
  return shape(
      'g', {class: isLink ? 'link' : 'pointer'}, shape('path', {class: 'route', d: route}),
      shape('circle', {cx: edge, cy: from, r: 3}),
      shape('path', {d: `M${edge + 1} ${to}l9 -4v8z`}));
}

function drawArrows(rows, isFlipped) {
  const arrows = findArrows(rows, isFlipped);
  assignLanes(arrows);
  const area = byId('memory').getBoundingClientRect();
  const edge = byId('bands').getBoundingClientRect().right - area.left;
  const outermost = Math.max(1, ...arrows.map((arrow) => arrow.lane));
  const width = Math.min(LANE_WIDTH, (area.width - edge - FIRST_LANE - 4) / outermost);
  byId('arrows').replaceChildren(...arrows.reverse().map(
      ({lane, from, to, isLink}) => arrowShape(
          edge, edge + FIRST_LANE + lane * width, from - area.top, to - area.top, isLink)));
}
