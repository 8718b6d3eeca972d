/* Where each key leads. A move takes the current step and gives a step's number, or undefined
 * where there is nowhere to go. */
/* global stepAt */
/* exported moveByLine, moveOver, moveOut, moveToCall, moveToFinding, findMoment */

function seek(recording, from, direction, isWanted) {
  for (let n = from.n + direction; stepAt(recording, n); n += direction)
    if (isWanted(stepAt(recording, n))) return n;
  return undefined;
}

function seekOrEnd(recording, from, direction, isWanted) {
  const found = seek(recording, from, direction, isWanted);
  if (found !== undefined) return found;
  return direction > 0 ? recording.last : recording.first;
}

/* Without line numbers, every instruction counts as a line. */
function beginsLine(recording, step) {
  const before = stepAt(recording, step.n - 1);
  return !before || !step.place.line || before.call !== step.call ||
      step.place.pc - before.place.pc < 0 || before.place.line !== step.place.line ||
      before.place.file !== step.place.file;
}

function moveByLine(recording, from, direction) {
  return seekOrEnd(recording, from, direction, (step) => beginsLine(recording, step));
}

function moveOver(recording, from, direction) {
  if (!from.depth) return from.n + direction;
  return seekOrEnd(recording, from, direction, (step) => step.depth <= from.depth);
}

function moveOut(recording, from, direction) {
  if (direction > 0) return Math.min(from.finish, recording.last);
  if (!from.depth) return undefined;
  return seekOrEnd(recording, from, direction, (step) => step.depth < from.depth);
}

/* Calls are numbered in the order in which they began. */
function beginsCall(recording, step) {
  const before = stepAt(recording, step.n - 1);
  return before ? step.depth > 0 && (!before.depth || step.call > before.call) : step.n === 0;
}

function moveToCall(recording, from, direction) {
  return seek(recording, from, direction, (step) => beginsCall(recording, step));
}

function moveToFinding(recording, from, direction) {
  const moments = new Set(recording.findings.map((finding) => finding.step));
  return seek(recording, from, direction, (step) => moments.has(step.n));
}

/* A step's number, the first step on a FILE:LINE, or the start of a FUNCTION's first call. */
function findMoment(recording, name) {
  if (/^\d+$/.test(name)) return Number(name);
  const line = name.slice(name.lastIndexOf('/') + 1);
  const found = recording.steps.find(
      (step) => `${step.place.file_name}:${step.place.line}` === line ||
          (beginsCall(recording, step) && step.frames.at(-1).name === name));
  return found && found.n;
}
