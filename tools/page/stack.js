/* The stack: a band for each frame, then the innermost call's registers, then the globals. */
/* global byId, element, hex, counted, bytesOf, rowAt */
/* exported showStack, showDetail */

const BYTES_A_LINE = 8;

function slotValue(slot, view) {
  if (!slot.code) return slot.value || counted(slot.size, 'byte');
  const lines = slot.code.map((each) => `+${String(each.offset).padEnd(2)} ${each[view.syntax]}`);
  return [slot.value, ...(view.isFlipped ? lines : lines.reverse())].join('\n');
}

function slotOffset(run, frame, slot) {
  const [name, base] = Number(frame.base) ? [run.bp, frame.base] : ['cfa', frame.cfa];
  const offset = slot.address - base;
  return `${name}${offset < 0 ? '' : '+'}${offset}`;
}

function rowNode(className, place, offset, label, note, value) {
  return element(
      'div', `row ${className}`, element('div', 'tags'), element('div', 'address', place),
      element('div', 'offset', offset), element('div', 'label', label, element('small', '', note)),
      element('div', 'value', value));
}

function slotRow(step, view, slot, offset) {
  const node = rowNode(
      slot.kind, hex(slot.address, 8), offset, slot.label, slot.note || '', slotValue(slot, view));
  node.classList.toggle('changed', step.n > 0 && slot.stamp === step.n);
  node.classList.toggle('damaged', Boolean(slot.damaged));
  node.classList.toggle('overrun', Boolean(slot.overrun));
  node.classList.toggle('word', slot.size <= view.word);
  node.classList.toggle('unwritten', slot.written === 'no');
  node.id = `slot-${slot.address}`;
  node.setAttribute('role', 'option');
  return {part: slot, node};
}

function heldRow(held) {
  const when = held.at_entry ? 'on entry' : 'now';
  return {part: held, node: rowNode('held', held.place, when, held.label, '', held.value)};
}

function remark(text) {
  return {part: {}, node: element('div', 'remark', text)};
}

/* A band is {name, details, rows, isApart}, highest address first; or one remark. */
function frameBand(run, step, view, frame) {
  const rows = frame.slots.map((slot) => slotRow(step, view, slot, slotOffset(run, frame, slot)));
  if (frame.depth !== step.depth) {
    const mentions = frame.held.map((held) => held.mention);
    return {name: frame.name, details: [frame.place, ...mentions], rows};
  }
  const sp = Number(step.registers[run.sp]);
  const below = rows.filter(({part}) => run.word === 8 && Number(part.address) + part.size <= sp);
  for (const row of below) row.node.classList.add('red-zone');
  if (below.length) rows.splice(-below.length, 0, remark('red zone, below rsp'));
  return {name: frame.name, details: [frame.place], rows};
}

function stackBands(run, step, view) {
  const bands = [];
  for (const item of step.stack.items) {
    if (item.type === 'fold') bands.push({rows: [remark(`${item.frames} frames left out`)]});
    if (item.library) bands.push({rows: [remark(`${item.library} bytes of library frames`)]});
    if (item.type === 'frame') bands.push(frameBand(run, step, view, item));
  }
  return bands.length ? bands : [{rows: [remark('no call is in progress')]}];
}

/* What dangling pointers point to. */
function deadBands(step, view) {
  const pointers = [...step.frames.flatMap((frame) => frame.slots), ...step.globals.items];
  const dead =
      new Map(pointers.filter((each) => each.dead).map((each) => [each.target, each.dead]));
  const rows = [...dead.values()]
                   .sort((one, other) => other.address - one.address)
                   .map((slot) => slotRow(step, view, slot, ''));
  return rows.length ? [{name: 'dead stack', details: [], rows, isApart: true}] : [];
}

function heldBands({frames}) {
  const rows = frames.slice(-1).flatMap((frame) => frame.held).map(heldRow);
  return rows.length ? [{name: 'registers', details: [], rows, isApart: true}] : [];
}

/* Unless all are asked for: those that an arrow joins to the rest, and one that just changed. */
function globalBands(step, view, rows) {
  const isWanted = (slot) => view.hasGlobals || (step.n > 0 && slot.stamp === step.n) ||
      rows.some(({part}) => rowAt([{part: slot}], part.target)) || rowAt(rows, slot.target);
  const bands = [];
  for (const slot of step.globals.items.filter(isWanted)) {
    if (!bands.length || bands[bands.length - 1].name !== slot.section)
      bands.push({name: slot.section, details: [], rows: [], isApart: true});
    bands[bands.length - 1].rows.push(slotRow(step, view, slot, ''));
  }
  if (view.hasGlobals && !bands.length) return [{rows: [remark('there are no global variables')]}];
  return bands;
}

function bandNode({name, details, rows, isApart}) {
  if (name === undefined) return rows[0].node;
  const heading = element(
      'div', 'band-name', element('strong', '', name),
      ...details.map((detail) => element('small', '', detail)));
  const node = element(
      'div', isApart ? 'band apart' : 'band', heading,
      element('div', 'rows', ...rows.map((row) => row.node)));
  node.setAttribute('role', 'group');
  node.setAttribute('aria-label', name);
  return node;
}

/* Returns the rows that it drew, from the top of the page down. */
function showStack({run}, step, view) {
  const bands = [...stackBands(run, step, view), ...deadBands(step, view), ...heldBands(step)];
  bands.push(...globalBands(step, view, bands.flatMap((band) => band.rows)));
  if (view.isFlipped) bands.reverse().forEach((band) => band.rows.reverse());
  const rows = bands.flatMap((band) => band.rows);
  const [bp, sp] = [run.bp, run.sp].map((name) => rowAt(rows, step.registers[name]));
  const tags = bp === sp ? [[sp, `${run.bp},${run.sp}`]] : [[bp, run.bp], [sp, run.sp]];
  for (const [row, text] of tags)
    if (row) row.node.querySelector('.tags').append(element('span', 'tag', text));
  byId('bands').classList.toggle('flipped', view.isFlipped);
  byId('bands').replaceChildren(...bands.map(bandNode));
  byId('direction').textContent = view.isFlipped ? 'grows up: low addresses first' : 'grows down';
  return rows;
}

function byteLines(slot) {
  const bytes = [...bytesOf(slot.bytes)];
  const lines = [];
  for (let at = 0; at < bytes.length; at += BYTES_A_LINE) {
    const some = bytes.slice(at, at + BYTES_A_LINE);
    const digits = some.map((byte) => hex(byte, 2)).join(' ').padEnd(3 * BYTES_A_LINE);
    const letters = String.fromCharCode(...some).replace(/[^ -~]/g, '.');
    lines.push(`${hex(Number(slot.address) + at, 8)}  ${digits} ${letters}`);
  }
  if (bytes.length < slot.size) lines.push(`and ${counted(slot.size - bytes.length, 'more byte')}`);
  return lines.join('\n');
}

/* `slot` is the selected one, if any. */
function showDetail(slot, view) {
  const pane = byId('detail');
  if (!slot) {
    pane.textContent = 'Click a slot to go to its last writer, or select one with Up and Down.';
    return;
  }
  const history = slot.stamp ? `last written by step ${slot.stamp - 1}` : 'no step has written it';
  pane.replaceChildren(
      element('code', '', slot.meaning),
      ` \u2014 ${counted(slot.size, 'byte')} at ${slot.address}, ${history}`);
  if (view.hasBytes) pane.append(element('pre', '', byteLines(slot)));
}
