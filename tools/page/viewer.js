/* What the page shows now, and the ways to change that. */
/* global byId, element, reveal, drawArrows, showStack, showDetail, showCode, showRegisters,
   showOutput, showChain */
/* exported Viewer */

const LINK_DELAY = 120; /* milliseconds; browsers refuse to change the address at a key's pace */

class Viewer {
  constructor({run, ask}) {
    Object.assign(this, {run, ask, step: 0, rows: [], arrows: []});
    this.view = {
      isIntel: run.intel,
      isFlipped: false,
      hasGlobals: false,
      hasChain: false,
      hasBytes: false,
      hasOutput: false,
      hasReadings: false,
      isPredicting: false,
    };
    this.selected = undefined; /* an address, so that it outlasts a step */
  }

  say(message) {
    byId('message').textContent = message;
  }

  selectedRow() {
    return this.rows.find(
        ({address, size}) => this.selected >= address && this.selected < address + size);
  }

  rowWith(className) {
    return this.rows.find(({node}) => node.classList.contains(className));
  }

  showPosition() {
    const {sentence, choices, findings} = this.saying = this.ask('saying', this.view.isPredicting);
    byId('slider').value = byId('number').value = this.step;
    byId('sentence').textContent = sentence;
    byId('choices').replaceChildren(...choices.map(
        (choice, index) => Object.assign(
            element('button', '', `${index + 1}) ${choice}`),
            {onclick: () => this.forward(index)})));
    [...byId('findings').children].forEach(
        (item, index) => item.firstChild.classList.toggle('current', findings.includes(index)));
    const current = byId('findings').querySelector('.current');
    if (current) reveal(byId('findings'), current, byId('findings').clientHeight);
  }

  showSelection() {
    const row = this.selectedRow();
    byId('bands').querySelector('[aria-selected=true]')?.setAttribute('aria-selected', false);
    row?.node.setAttribute('aria-selected', true);
    byId('bands').setAttribute('aria-activedescendant', row ? row.node.id : '');
    showDetail(row && this.ask('detail', row.index, this.view.hasBytes));
    return row;
  }

  showArrows() {
    drawArrows(this.arrows, this.rows, this.view.isFlipped);
  }

  show() {
    const {ask, view} = this;
    const {bands, arrows} = ask('stack', view.hasGlobals, view.isIntel);
    Object.assign(this, {rows: showStack(bands, view.isFlipped), arrows});
    const selected = this.showSelection();
    byId('chain-pane').hidden = !view.hasChain;
    byId('output').classList.toggle('whole', view.hasOutput);
    if (view.hasChain) showChain(ask('chain'));
    showRegisters(ask, view.hasReadings);
    this.showPosition();
    showOutput(ask);
    showCode(ask, view.isIntel);
    const top = this.rowWith('top');
    for (const row of [top, this.rowWith('changed'), selected])
      if (row) reveal(byId('stack-view'), row.node, row === top ? 120 : 12);
    this.showArrows();
  }

  updateLink() {
    clearTimeout(this.linkTimer);
    history.replaceState(null, '', `#step=${this.step}`);
  }

  /* A step outside the page leads to the nearest one inside. */
  goTo(n, message) {
    const arrival = this.ask('go_to', Math.min(n, this.run.last + 1));
    const kinds = this.run.findings.filter(({step}) => step === n).map(({kind}) => `! ${kind}`);
    this.step = arrival.step;
    this.say(message || arrival.message || kinds.join(' '));
    this.show();
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.updateLink(), LINK_DELAY);
  }

  /* The same, so that the browser's Back returns from there. */
  leapTo(n, message) {
    this.updateLink();
    history.pushState(null, '');
    this.goTo(n, message);
    this.updateLink();
  }

  followLink() {
    const match = /^#step=(\d+)$/.exec(location.hash);
    this.goTo(match ? Number(match[1]) : this.run.opening);
  }

  /* Takes the engine's answer to a move. */
  follow({step, message}, isLeap) {
    if (step === undefined)
      this.say(message);
    else if (isLeap)
      this.leapTo(step, message);
    else
      this.goTo(step, message);
  }

  move(key) {
    this.follow(this.ask('move', key));
  }

  /* `choice` answers the open question, if there is one. One past the last passes on it. */
  forward(choice = this.saying.choices.length) {
    this.follow(this.saying.choices.length ? this.ask('judge', choice) : this.ask('move', 'Right'));
  }

  /* Steps on at reading speed, until pause(). */
  play() {
    if (this.step === this.run.last) return;
    this.say('Playing: any key stops.');
    this.playTimer = setTimeout(() => {
      this.move('Right');
      this.play();
    }, this.saying.readingTime);
  }

  /* Returns whether it was playing. */
  pause() {
    const wasPlaying = this.playTimer !== undefined && this.step < this.run.last;
    clearTimeout(this.playTimer);
    this.playTimer = undefined;
    if (wasPlaying) this.say('');
    return wasPlaying;
  }

  /* Moves to the next slot, or to the next band's. The first is the one at the stack pointer. */
  select(direction, isByBand) {
    const slots = this.rows.filter((row) => row.size);
    if ((direction < 0) !== this.view.isFlipped) slots.reverse();
    const now = this.selectedRow();
    const isNext = ({node}) => !isByBand || node.parentNode !== now.node.parentNode;
    const row =
        now ? slots.slice(slots.indexOf(now) + 1).find(isNext) : this.rowWith('top') || slots[0];
    if (!row) return;
    this.selected = row.address;
    this.showSelection();
    reveal(byId('stack-view'), row.node, 12);
  }

  selectNothing() {
    this.selected = undefined;
    this.showSelection();
  }

  goToWriter() {
    const row = this.showSelection();
    if (row)
      this.follow(this.ask('writer', row.index), true);
    else
      this.say('Select a slot first, with Up and Down.');
  }

  toggle(name) {
    this.view[name] = !this.view[name];
    if (name === 'hasBytes' && !this.selectedRow()) this.select(1, false);
    this.show();
  }
}
