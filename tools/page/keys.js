/* The keys, which are the stepper's, and the buttons that do the same. */
/* global byId, element */
/* exported addCommands */

const KEY_NAMES = {
  ArrowRight: 'Right',
  ArrowLeft: 'Left',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
  Escape: 'Esc',
};

/* Each row is a key, its help and its action. A row with a button goes on with the button's group
 * and text, and for a switch with a function that tells its state. */
function commandsOf(viewer) {
  const {view} = viewer;
  const move = (key) => () => viewer.move(key);
  const toggle = (name, group, text) => [() => viewer.toggle(name), group, text, () => view[name]];
  const play = (wasPlaying) => wasPlaying || viewer.play();
  // clang-format off
  return [
    ['Home', 'the first step', move('Home'), 'step', '|\u25c2'],
    ['ArrowLeft', 'one instruction back', move('Left'), 'step', '\u25c2'],
    ['ArrowRight', 'one instruction forward', () => viewer.forward(), 'step', '\u25b8'],
    ['End', 'the last step', move('End'), 'step', '\u25b8|'],
    ['s', 'the next source line', move('s'), 'leap', 'line'],
    ['S', 'the previous source line', move('S')],
    ['n', 'step over a call', move('n'), 'leap', 'over'],
    ['N', 'step back over a call', move('N')],
    ['f', 'finish the function', move('f'), 'leap', 'finish'],
    ['F', 'back to its call', move('F')],
    ['c', 'the next call', move('c'), 'leap', 'next call'],
    ['C', 'the previous call', move('C')],
    ['x', 'the next finding', move('x')],
    ['X', 'the previous finding', move('X')],
    ['g', 'go to a step, a function or FILE:LINE', () => byId('number').select()],
    ['a', 'play by itself', play, 'leap', 'play'],
    ['ArrowUp', 'select the slot above', () => viewer.select(-1, false)],
    ['ArrowDown', 'select the slot below', () => viewer.select(1, false)],
    ['PageUp', 'select in the frame above', () => viewer.select(-1, true)],
    ['PageDown', 'select in the frame below', () => viewer.select(1, true)],
    ['Escape', 'select nothing', () => viewer.selectNothing()],
    ['w', 'go to what wrote the slot', () => viewer.goToWriter()],
    ['b', 'the slot\'s bytes', ...toggle('hasBytes', 'view', 'bytes')],
    ['e', 'the chain of frame pointers', ...toggle('hasChain', 'view', 'chain')],
    ['m', 'all globals, by section', ...toggle('hasGlobals', 'view', 'globals')],
    ['d', 'flip the stack\'s direction', ...toggle('isFlipped', 'view', 'flip')],
    ['r', 'what each register points to or holds', ...toggle('hasReadings', 'registers', 'explain')],
    ['o', 'more room for the output', () => viewer.toggle('hasOutput')],
    ['i', 'Intel or AT&T syntax', ...toggle('isIntel', 'page', 'Intel')],
    ['p', 'predict mode: answer with 1 to 4', ...toggle('isPredicting', 'page', 'predict')],
    ['?', 'this help', () => byId('help').showModal(), 'page', 'keys'],
  ].map(([key, help, act, group, text, isOn]) => ({key, help, act, group, text, isOn}));
  // clang-format on
}

function showSwitches(commands) {
  for (const {node, isOn} of commands)
    if (isOn) node.setAttribute('aria-pressed', isOn());
}

function addButton(command, obey) {
  const {key, help, group, text} = command;
  const name = KEY_NAMES[key] || key;
  byId('keys').append(element('div', '', element('dt', '', name), element('dd', '', help)));
  if (!group) return;
  command.node = element('button', '', text);
  command.node.title = `${help} (${name})`;
  if (group === 'step') command.node.setAttribute('aria-label', help);
  command.node.onclick = () => obey(command);
  document.querySelector(`[data-group=${group}]`).append(command.node);
}

/* A field and a dialog keep their keys, and a pane that has the focus scrolls. */
function isBrowsersKey({target, key, ctrlKey, altKey, metaKey}) {
  return ctrlKey || altKey || metaKey || target === byId('number') || byId('help').open ||
      (target.matches('.scrolls:focus-visible') && /(Up|Down)$/.test(key));
}

/* The key that an event stands for. */
function keyOf({key, target}) {
  if (key === 'Enter' && target === byId('bands')) return 'w';
  if (key === ' ' && !target.matches('button, summary')) return 'ArrowRight';
  return key === 'Backspace' ? 'ArrowLeft' : key;
}

/* A digit answers an open question, or else begins a step's number. */
function takeDigit(viewer, event) {
  if (viewer.saying.choices.length) {
    const choice = byId('choices').children[event.key - 1];
    if (choice) choice.click();
  } else if (!viewer.view.isPredicting) {
    byId('number').select();
  }
}

function addCommands(viewer) {
  const commands = commandsOf(viewer);
  const obey = (command) => {
    command.act(viewer.pause());
    showSwitches(commands);
  };
  for (const command of commands) addButton(command, obey);
  showSwitches(commands);
  document.onkeydown = (event) => {
    const command = commands.find(({key}) => key === keyOf(event));
    if (byId('help').open && ['q', '?'].includes(event.key)) {
      byId('help').close();
    } else if (isBrowsersKey(event)) {
      viewer.pause();
    } else if (command) {
      event.preventDefault();
      obey(command);
    } else if (!viewer.pause() && /^\d$/.test(event.key)) {
      takeDigit(viewer, event);
    }
  };
}
