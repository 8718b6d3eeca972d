/* Reads the kernel's document: see kernel/views/picture.h. The page only shows what is in it. */
/* exported loadRecording, stepAt, bytesOf, outputAt */

/* The fields of each type of line that hold the ids of parts. */
const REFERENCES = {
  step: ['place', 'stack', 'globals', 'chain', 'sentence', 'question'],
  list: ['items'],
  frame: ['slots', 'held'],
  chain: ['links'],
};

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return (await new Response(stream).text()).split('\n').map((line) => JSON.parse(line));
}

function addUp(delta, earlier) {
  if (typeof delta === 'number') return delta + (earlier || 0);
  if (!Array.isArray(delta) || typeof delta[0] !== 'number') return delta;
  return delta.map((each, i) => addUp(each, earlier && earlier[i]));
}

/* Makes a line whole again: see tools/pictures/deltas.h. */
function restore(delta, latest) {
  const key = delta.type + (delta.address || '');
  const earlier = latest.get(key) || latest.get(delta.type) || {};
  const line = {...earlier};
  for (const [field, value] of Object.entries(delta)) {
    line[field] = addUp(value, earlier[field]);
    if (value === null) delete line[field];
  }
  latest.set(key, line).set(line.type, line);
  return {...line};
}

function resolve(line, parts) {
  for (const field of REFERENCES[line.type] || []) {
    const ids = line[field];
    line[field] = Array.isArray(ids) ? ids.map((id) => parts[id]) : parts[ids];
  }
}

/* A step comes with only those registers and readings that changed. */
function addStep(recording, step) {
  const before = recording.steps[recording.steps.length - 1];
  for (const field of ['registers', 'readings'])
    step[field] = Object.assign({}, before && before[field], step[field]);
  step.frames = step.stack.items.filter((item) => item.type === 'frame');
  step.depth = step.frames.length ? step.frames[step.frames.length - 1].depth : 0;
  recording.steps.push(step);
}

function addSource(recording, {file, line, text}) {
  if (!recording.sources[file]) recording.sources[file] = [];
  recording.sources[file][line] = text;
}

async function loadRecording(base64) {
  const recording = {steps: [], notes: [], findings: [], output: [], instructions: [], sources: []};
  const readers = {
    run: (line) => recording.run = line,
    note: (line) => recording.notes.push(line.text),
    finding: (line) => recording.findings.push(line),
    output: (line) => recording.output.push(line),
    instruction: (line) => recording.instructions[line.index] = line,
    source: (line) => addSource(recording, line),
    step: (line) => addStep(recording, line),
  };
  const parts = [];
  const latest = new Map();
  for (const delta of await unpack(base64)) {
    const line = restore(delta, latest);
    resolve(line, parts);
    if (line.id)
      parts[line.id] = line;
    else
      readers[line.type](line);
  }
  recording.first = recording.steps[0].n;
  recording.last = recording.first + recording.steps.length - 1;
  return recording;
}

/* Undefined for a step that the page does not hold. */
function stepAt(recording, n) {
  return recording.steps[n - recording.first];
}

function bytesOf(digits) {
  return Uint8Array.from(digits.match(/../g) || [], (pair) => parseInt(pair, 16));
}

/* What the program had written by step `n`, with control characters spelled out. */
function outputAt(recording, n) {
  const digits = recording.output.filter((piece) => piece.step <= n).map((piece) => piece.bytes);
  const spell = (character) => '\\x' + character.charCodeAt(0).toString(16).padStart(2, '0');
  const text = new TextDecoder().decode(bytesOf(digits.join('')));
  return text.replace(/(?![\n\t])\p{Cc}/gu, spell);
}
