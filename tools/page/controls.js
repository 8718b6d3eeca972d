/* The slider, the step's number, clicks and links, and the start of it all. */
/* global byId, element, counted, loadRecording, Viewer, addCommands, findMoment */

function listenToPage(viewer) {
  const number = byId('number');
  number.onchange = () => {
    const name = number.value.trim();
    const n = findMoment(viewer.recording, name);
    if (n === undefined)
      viewer.say(`"${name}" is no step, function or FILE:LINE of this page.`);
    else
      viewer.leapTo(n);
  };
  number.onblur = () => number.value = viewer.step.n;
  number.onkeydown = ({key}) => {
    if (key === 'Escape') number.onblur();
    if (key === 'Escape' || key === 'Enter') number.blur();
  };
  byId('slider').oninput = () => viewer.goTo(Number(byId('slider').value));
  byId('bands').onclick = ({target}) => {
    const row = viewer.rows.find(({part, node}) => part.address && node.contains(target));
    if (!row) return;
    viewer.selected = row.part.address;
    viewer.goToWriter();
  };
  for (const area of [document.querySelector('main'), byId('slider')])
    area.addEventListener('pointerdown', () => viewer.pause());
  window.onhashchange = () => viewer.followLink();
  new ResizeObserver(() => viewer.showArrows()).observe(byId('memory'));
}

// The step that did it, `cause`, is named as in the log. An overwrite shows one `step` later.
function addFinding(viewer, {kind, step, cause, count, message}) {
  const {first, last} = viewer.recording;
  const isHere = step >= first && step <= last;
  const where = step === undefined ? 'after the recording' : `step ${cause}`;
  const remarks = [where, count > 1 && counted(count, 'time'), !isHere && 'not on this page'];
  const button = element(
      'button', '', element('strong', '', kind), ` (${remarks.filter(Boolean).join(', ')}) `,
      message);
  button.disabled = !isHere;
  button.onclick = () => viewer.leapTo(step);
  byId('findings').append(element('li', '', button));
  byId('findings-pane').hidden = false;
  if (!isHere) return;
  const tick = element('span');
  tick.style.left = `${100 * (step - first) / Math.max(1, last - first)}%`;
  byId('ticks').append(tick);
}

function describeRun({run, notes, first, last}) {
  document.title = `${run.program} - framewalk`;
  for (const field of ['program', 'options', 'question', 'advice'])
    byId(field).textContent = run[field];
  byId('lesson').hidden = !run.question;
  byId('notes').append(...notes.map((note) => element('li', '', note)));
  byId('total').textContent = run.steps;
  byId('number').style.width = `${String(run.steps).length + 1}ch`;
  Object.assign(byId('slider'), {min: first, max: last});
  document.body.style.setProperty('--address', run.word === 4 ? '8ch' : '12ch');
  document.body.style.setProperty('--register', `${2 * run.word + 6}ch`);
}

function start(recording) {
  const viewer = new Viewer(recording);
  describeRun(recording);
  for (const finding of recording.findings) addFinding(viewer, finding);
  addCommands(viewer);
  listenToPage(viewer);
  viewer.followLink();
}

loadRecording(byId('recording').textContent).then(start, (problem) => {
  byId('sentence').textContent = 'The recording cannot be read: the file is incomplete, or the ' +
      `browser is too old to unpack it (${problem.message}).`;
});
