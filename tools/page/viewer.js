/* What the page shows now, and the ways to change that. */
/* global byId, reveal, stepAt, rowAt, drawArrows, showStack, showDetail, showSource,
   showInstructions, showRegisters, showOutput, showChain, showQuestion, judge */
/* exported Viewer */

const LINK_DELAY = 120;   /* milliseconds; browsers refuse to change the address at a key's pace */
const GLANCE_TIME = 1200; /* playing shows a step this long, and this long for each character */
const CHARACTER_TIME = 40;

class Viewer {
  constructor(recording) {
    this.recording = recording;
    this.step = stepAt(recording, recording.run.opening);
    this.view = {
      syntax: recording.run.intel ? 'intel' : 'att',
      word: recording.run.word,
      isFlipped: false,
      hasGlobals: false,
      hasChain: false,
      hasBytes: false,
      hasOutput: false,
      hasReadings: false,
      isPredicting: false,
    };
    this.rows = [];
    this.selected = undefined; /* an address, so that it outlasts a step */
  }

  say(message) {
    byId('message').textContent = message;
  }

  question() {
    return this.view.isPredicting ? this.step.question : undefined;
  }

  showPosition() {
    const {recording, step} = this;
    byId('slider').value = step.n;
    byId('number').value = step.n;
    byId('sentence').textContent = step.sentence ? step.sentence.text : recording.run.ending;
    showQuestion(this.question(), (choice) => this.forward(choice));
    recording.findings.forEach((finding, index) => {
      const button = byId('findings').children[index].firstChild;
      const hasEndedIt = Boolean(finding.fatal) && step.n === recording.run.steps;
      button.classList.toggle('current', finding.step === step.n || hasEndedIt);
    });
    const current = byId('findings').querySelector('.current');
    if (current) reveal(byId('findings'), current, byId('findings').clientHeight);
  }

  showSelection() {
    const row = rowAt(this.rows, this.selected);
    for (const each of this.rows)
      if (each.part.address) each.node.setAttribute('aria-selected', each === row);
    byId('bands').setAttribute('aria-activedescendant', row ? row.node.id : '');
    showDetail(row && row.part, this.view);
    return row;
  }

  showArrows() {
    drawArrows(this.rows, this.view.isFlipped);
  }

  show() {
    const {recording, step, view} = this;
    byId('chain-pane').hidden = !view.hasChain;
    byId('output').classList.toggle('whole', view.hasOutput);
    if (view.hasChain) showChain(recording, step);
    this.showPosition();
    showRegisters(recording, step, view.hasReadings);
    showOutput(recording, step);
    showSource(recording, step);
    showInstructions(recording, step, view.syntax);
    this.rows = showStack(recording, step, view);
    const selected = this.showSelection();
    this.showArrows();
    const top = rowAt(this.rows, step.registers[recording.run.sp]);
    const changed = this.rows.find(({node}) => node.classList.contains('changed'));
    for (const row of [top, changed, selected])
      if (row) reveal(byId('stack-view'), row.node, row === top ? 120 : 12);
  }

  updateLink() {
    clearTimeout(this.linkTimer);
    history.replaceState(null, '', `#step=${this.step.n}`);
  }

  /* A step outside the page leads to the nearest one inside. */
  goTo(n) {
    const {first, last, findings} = this.recording;
    this.step = stepAt(this.recording, Math.min(Math.max(n, first), last));
    const kinds = findings.filter(({step}) => step === n).map(({kind}) => `! ${kind}`);
    this.say(n === this.step.n ? kinds.join(' ') : `This page has steps ${first} to ${last}.`);
    this.show();
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.updateLink(), LINK_DELAY);
  }

  /* The same, so that the browser's Back returns from there. */
  leapTo(n) {
    this.updateLink();
    history.pushState(null, '');
    this.goTo(n);
    this.updateLink();
  }

  followLink() {
    const match = /^#step=(\d+)$/.exec(location.hash);
    this.goTo(match ? Number(match[1]) : this.recording.run.opening);
  }

  move(find, direction, what) {
    const n = find(this.recording, this.step, direction);
    if (n === undefined)
      this.say(`There is no ${direction > 0 ? 'later' : 'earlier'} ${what} on this page.`);
    else
      this.goTo(n);
  }

  /* `choice` answers the open question, if there is one. */
  forward(choice) {
    const verdict = this.question() && judge(this.step, choice);
    this.goTo(this.step.n + 1);
    if (verdict) this.say(verdict);
  }

  /* Steps on at reading speed, until pause(). */
  play() {
    if (this.step.n === this.recording.last) return;
    const delay = GLANCE_TIME + CHARACTER_TIME * byId('sentence').textContent.length;
    this.say('Playing: any key stops.');
    this.playTimer = setTimeout(() => {
      this.goTo(this.step.n + 1);
      this.play();
    }, delay);
  }

  /* Returns whether it was playing. */
  pause() {
    const wasPlaying = this.playTimer !== undefined && this.step.n < this.recording.last;
    clearTimeout(this.playTimer);
    this.playTimer = undefined;
    if (wasPlaying) this.say('');
    return wasPlaying;
  }

  /* Moves to the next slot, or to the next band's. The first is the one at the stack pointer. */
  select(direction, isByBand) {
    const slots = this.rows.filter((row) => row.part.address);
    if (direction < 0) slots.reverse();
    const now = rowAt(slots, this.selected);
    const isNext = ({node}) => !isByBand || node.parentNode !== now.node.parentNode;
    const row = now ? slots.slice(slots.indexOf(now) + 1).find(isNext) :
                      rowAt(slots, this.step.registers[this.recording.run.sp]) || slots[0];
    if (!row) return;
    this.selected = row.part.address;
    this.showSelection();
    reveal(byId('stack-view'), row.node, 12);
  }

  selectNothing() {
    this.selected = undefined;
    this.showSelection();
  }

  goToWriter() {
    const row = this.showSelection();
    if (!row) {
      this.say('Select a slot first, with Up and Down.');
      return;
    }
    const {stamp, label} = row.part;
    if (!stamp) {
      this.say(`No recorded step wrote ${label}.`);
    } else if (!stepAt(this.recording, stamp - 1)) {
      this.say(`Step ${stamp - 1} wrote ${label}, but that step is not on this page.`);
    } else {
      this.leapTo(stamp - 1);
      this.say(`This step wrote ${label}.`);
    }
  }

  toggle(name) {
    this.view[name] = !this.view[name];
    if (name === 'hasBytes' && !rowAt(this.rows, this.selected)) this.select(1, false);
    this.show();
  }

  switchSyntax() {
    this.view.syntax = this.view.syntax === 'att' ? 'intel' : 'att';
    this.show();
  }
}
