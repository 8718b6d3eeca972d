/* Predict mode. The questions and their choices are the stepper's, and come with the recording. */
/* global byId, element */
/* exported showQuestion, judge */

const answers = new Map(); /* for each step, whether its first answer was right */

/* `question` may be undefined. `choose` is given the index of a choice. */
function showQuestion(question, choose) {
  const choices = question ? question.choices.split(' ') : [];
  byId('choices').replaceChildren(...choices.map((choice, index) => {
    const button = element('button', '', `${index + 1}) ${choice}`);
    button.onclick = () => choose(index);
    return button;
  }));
  if (question) byId('sentence').textContent = question.text;
}

/* The verdict on a choice; on none, for a question that the reader passed. */
function judge({n, question}, choice) {
  const truth = `${question.subject} ${question.choices.split(' ')[question.answer]}.`;
  if (choice === undefined) return `The answer: ${truth}`;
  const isRight = choice === question.answer;
  if (!answers.has(n)) answers.set(n, isRight);
  const right = [...answers.values()].filter(Boolean).length;
  return `${isRight ? 'Right' : 'Wrong'}: ${truth} Score: ${right} of ${answers.size}.`;
}
