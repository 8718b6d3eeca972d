/* lib/ as WebAssembly, with the recording in it. It decides all that the page shows, and where each
 * key leads: lib/views/page/page.h lists what it can be asked. */
/* global unpack */
/* exported loadEngine */

const LONGEST_NAME = 4096; /* bytes */

/* Gives the run's description, and ask(), which calls page_NAME and returns its answer. */
async function loadEngine() {
  const [code, run, map, recording] =
      await Promise.all(['engine', 'run', 'map', 'recording'].map(unpack));
  const decoder = new TextDecoder();
  let answer = '';
  const receive = (at, size) => answer += decoder.decode(memoryAt(at, size), {stream: true});
  const {exports} = (await WebAssembly.instantiate(code, {env: {receive}})).instance;
  const memoryAt = (at, size) => new Uint8Array(exports.memory.buffer, at >>> 0, size);

  const nameRoom = exports.page_take(LONGEST_NAME + 1);
  const pass = (value) => {
    if (typeof value !== 'string') return value;
    new TextEncoder().encodeInto(value, memoryAt(nameRoom, LONGEST_NAME).fill(0));
    return nameRoom;
  };
  const ask = (name, ...values) => {
    answer = '';
    exports[`page_${name}`](...values.map(pass));
    exports.page_flush();
    return JSON.parse(answer);
  };
  const copy = (bytes) => {
    const at = exports.page_take(bytes.length);
    if (!at) throw new Error('there is too little memory');
    memoryAt(at, bytes.length).set(bytes);
    return [at, bytes.length];
  };
  const problem = ask('open', ...copy(map), ...copy(recording));
  if (problem) throw new Error(problem);
  return {run: JSON.parse(decoder.decode(run)), ask};
}
