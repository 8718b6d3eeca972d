/* Everything on the page but the stack: source, instructions, registers, output and the chain. */
/* global byId, element, reveal, hex, stepAt, outputAt */
/* exported showSource, showInstructions, showRegisters, showOutput, showChain */

const SOURCE_BLOCK = 500; /* lines; the pane holds the current block and its two neighbours */
const INSTRUCTION_REACH = 64;
const CONTEXT = 44; /* pixels to keep in view around the current line */
const FLAGS = {
  CF: 0x1,
  ZF: 0x40,
  SF: 0x80,
  DF: 0x400,
  OF: 0x800
};

function listingLine(gutter, text, isCurrent) {
  return element('div', isCurrent ? 'current' : '', element('span', 'gutter', gutter), text);
}

function showListing(pane, lines, absence) {
  pane.replaceChildren(...(lines.length ? lines : [element('p', 'absent', absence)]));
  const current = pane.querySelector('.current');
  if (current) reveal(pane, current, CONTEXT);
}

/* Code without lines, such as a trampoline, shows its caller's. The end shows what ran last. */
function sourcePlace(recording, step) {
  for (let each = step; each; each = stepAt(recording, each.n - 1))
    if (each.place.line && (each.depth <= step.depth || step.n === recording.run.steps))
      return each.place;
  return step.place;
}

/* Within a block only the mark moves, which keeps a step quick in a long file. */
function showSource(recording, step) {
  const place = sourcePlace(recording, step);
  const pane = byId('source');
  const first = (Math.floor(place.line / SOURCE_BLOCK) - 1) * SOURCE_BLOCK;
  if (pane.dataset.block !== `${place.file} ${first}`) {
    pane.dataset.block = `${place.file} ${first}`;
    const source = recording.sources[place.file] || [];
    const lines = [];
    for (let n = first; n < first + 3 * SOURCE_BLOCK; n++)
      if (n in source)
        lines.push(Object.assign(listingLine(n, source[n], false), {id: `line-${n}`}));
    showListing(pane, lines, 'There is no source for this instruction.');
  }
  pane.classList.toggle('past', place !== step.place);
  const current = byId(`line-${place.line}`);
  for (const line of [pane.querySelector('.current'), current])
    if (line) line.classList.toggle('current', line === current);
  if (current) reveal(pane, current, CONTEXT);
  byId('file').textContent = place.line ? `${place.file_name}:${place.line}` : '';
}

function functionLines(recording, place, syntax) {
  const start = recording.instructions[place.index].function;
  const first = Math.max(0, place.index - INSTRUCTION_REACH);
  return recording.instructions.slice(first, place.index + INSTRUCTION_REACH)
      .filter((each) => each.function === start)
      .map((each) => {
        const offset = each.address - start;
        const gutter = offset < 0 ? offset : `+${offset}`;
        return listingLine(gutter, each[syntax], each.index === place.index);
      });
}

/* Code outside the program's file: a trampoline on the stack, or wherever a wild jump led. */
function strayLines({place, frames}, syntax) {
  const slots = frames.flatMap((frame) => frame.slots);
  const slot = slots.find(
      (each) => each.code && place.pc - each.address >= 0 && place.pc - each.address < each.size);
  if (!slot) return place[syntax] ? [listingLine('', place[syntax], true)] : [];
  return slot.code.map(
      (each) =>
          listingLine(`+${each.offset}`, each[syntax], each.offset === place.pc - slot.address));
}

function showInstructions(recording, step, syntax) {
  const hasLeft = step.n === recording.run.steps && !('index' in step.place);
  const shown = (hasLeft && stepAt(recording, step.n - 1)) || step;
  const {place} = shown;
  const lines =
      'index' in place ? functionLines(recording, place, syntax) : strayLines(shown, syntax);
  byId('instructions').classList.toggle('past', shown !== step);
  byId('position').textContent = place.name || place.pc;
  showListing(byId('instructions'), lines, 'None of the program\'s instructions is here.');
}

function readingOf({registers, readings}, name, bits) {
  return readings[name] ? `\u2192 ${readings[name]}` :
                          String(BigInt.asIntN(bits, BigInt(registers[name])));
}

function flagsOf({registers}) {
  return Object.keys(FLAGS).filter((name) => registers.eflags & FLAGS[name]).join(' ') || 'none';
}

function showRegisters(recording, step, hasReadings) {
  const before = stepAt(recording, step.n - 1) || step;
  const {word} = recording.run;
  const entry = (name, value, isChanged, reading) => element(
      'div', isChanged ? 'changed' : '', element('dt', '', name), element('dd', '', value),
      hasReadings && reading ? element('dd', 'reading', reading) : '');
  const general = (name) => entry(
      name, hex(step.registers[name], 2 * word), step.registers[name] !== before.registers[name],
      readingOf(step, name, 8 * word));
  const float = (name) =>
      entry(name, step.readings[name], step.readings[name] !== before.readings[name]);
  const isFloat = (name) => hasReadings && step.readings[name] && !(name in step.registers);
  const {pc, name} = step.place;
  byId('registers').classList.toggle('explained', hasReadings);
  byId('registers')
      .replaceChildren(
          ...Object.keys(step.registers).filter((each) => each !== 'eflags').map(general),
          entry(word === 4 ? 'eip' : 'rip', hex(pc, 2 * word), false, name && `\u2192 ${name}`),
          entry('flags', flagsOf(step), flagsOf(step) !== flagsOf(before)),
          ...Object.keys(step.readings).filter(isFloat).map(float));
}

function showOutput(recording, step) {
  const pane = byId('output');
  const pieces = String(recording.output.filter((piece) => piece.step <= step.n).length);
  if (pane.dataset.pieces === pieces) return;
  pane.dataset.pieces = pieces;
  pane.textContent = outputAt(recording, step.n);
  pane.scrollTop = pane.scrollHeight;
}

function showChain(recording, {chain, stack}) {
  const calls = stack.items.map((item) => item.name || '...').reverse();
  const row = (tag, ...cells) => element('tr', '', ...cells.map((cell) => element(tag, '', cell)));
  const table = element('table', '', row('th', '', recording.run.bp, 'the chain', 'observed'));
  for (let i = 0; i < Math.max(chain.links.length, calls.length); i++) {
    const link = chain.links[i];
    const cells = link ? [hex(link.address, 8), link.name] : ['', ''];
    table.append(row('td', `#${i}`, ...cells, calls[i] || ''));
  }
  byId('chain').replaceChildren(table, element('p', '', `${chain.ending} ${chain.difference}`));
}
