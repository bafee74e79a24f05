// Shows the grids that page.c has written. It knows nothing of what they mean.
'use strict';

const KEYS = {
  Enter: 'next', PageDown: 'next', ArrowDown: 'next', j: 'next',
  Backspace: 'previous', PageUp: 'previous', ArrowUp: 'previous', k: 'previous',
  ArrowRight: 'nextStep', l: 'nextStep', ArrowLeft: 'previousStep', h: 'previousStep',
  Home: 'start', g: 'start', End: 'end', G: 'end',
  ' ': 'play', '+': 'faster', '=': 'faster', '-': 'slower',
};
const SWIPE_PX = 40;

const element = (id) => document.getElementById(id);
const beats = element('film').textContent.trim().split('\n').map((line) => JSON.parse(line));
const film = beats.pop();
const last = beats.length - 1;
const stage = document.querySelector('main');
let shownRows = [];
let position = 0;
let isPlaying = false;
let timer;

// A row that has not changed is shared with the frame before.
function applyChanges(before, changes) {
  const rows = [...before];
  for (let i = 0; i < changes.length; i += 4) {
    const [y, x, look, text] = changes.slice(i, i + 4);
    const cells = Array.isArray(text) ? [text, ['', 0]].slice(0, text[1]) : [...text].map((each) => [each, 1]);
    if (rows[y] === before[y]) rows[y] = [...before[y]];
    rows[y].splice(x, cells.length, ...cells.map(([character, columns]) => ({ character, columns, look })));
  }
  return rows;
}

// Beyond ASCII a font's widths cannot be relied on, so each such cell has a box of its own.
function drawRow(cells) {
  const row = document.createElement('div');
  let run;
  for (const { character, columns, look } of cells) {
    const joins = character.length === 1 && character <= '~';
    if (!(joins && run?.joins && run.look === look)) {
      run = { joins, look, columns: 0, span: row.appendChild(document.createElement('span')) };
      run.span.style.cssText = film.looks[look];
    }
    run.span.textContent += character;
    run.span.style.width = `calc(${run.columns += columns} * var(--cell))`;
  }
  return row;
}

function draw(rows) {
  const { children } = element('screen');
  rows.forEach((cells, y) => {
    if (!children[y]) element('screen').append(drawRow(cells));
    else if (cells !== shownRows[y]) children[y].replaceWith(drawRow(cells));
  });
  shownRows = rows;
}

function animate(frames) {
  draw(frames[0]);
  if (frames.length > 1) timer = setTimeout(animate, film.frameMs, frames.slice(1));
  else if (isPlaying) timer = setTimeout(goTo, beats[position].ms / film.speed, position + 1, true);
}

function goTo(wanted, keepsPlaying = false) {
  const from = position;
  position = Math.max(0, Math.min(wanted, last));
  isPlaying = keepsPlaying && position < last;
  element('play').textContent = isPlaying ? 'Pause' : 'Play';
  element('position').value = position;
  element('says').textContent = beats[position].says;
  const moves = position === from + 1 && !matchMedia('(prefers-reduced-motion: reduce)').matches;
  clearTimeout(timer);
  animate(beats[position].frames.slice(moves ? 0 : -1));
}

function goToStep(direction) {
  let wanted = position + direction;
  while (beats[wanted] && !beats[wanted].endsStep) wanted += direction;
  goTo(wanted);
}

const actions = {
  start: () => goTo(0),
  previousStep: () => goToStep(-1),
  previous: () => goTo(position - 1),
  play: () => (isPlaying ? goTo(position) : goTo((position + 1) % beats.length, true)),
  next: () => goTo(position + 1),
  nextStep: () => goToStep(1),
  end: () => goTo(last),
  faster: () => (film.speed = Math.min(film.speed * 2, 128)),
  slower: () => (film.speed = Math.max(film.speed / 2, 0.125)),
};

function fit() {
  const { style, offsetWidth, offsetHeight } = element('screen');
  const scale = Math.min(stage.clientWidth / offsetWidth, stage.clientHeight / offsetHeight);
  style.fontSize = `${parseFloat(style.fontSize) * scale}px`;
}

function listen() {
  for (const button of document.querySelectorAll('button')) {
    button.onclick = actions[button.id];
    button.onmousedown = (event) => event.preventDefault(); // so that Enter is still "next"
  }
  element('position').max = last;
  element('position').oninput = (event) => goTo(+event.target.value);
  document.onkeydown = (event) => {
    const pressesButton = event.target.matches('button') && (event.key === 'Enter' || event.key === ' ');
    if (!Object.hasOwn(KEYS, event.key) || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[KEYS[event.key]]();
  };
  // A swipe turns as a page does, and a tap on the left third goes back.
  stage.onpointerdown = (down) => {
    stage.onpointerup = (up) => {
      const moved = up.clientX - down.clientX;
      const goesBack = Math.abs(moved) > SWIPE_PX ? moved > 0 : up.clientX < innerWidth / 3;
      if (up.pointerType !== 'mouse') actions[goesBack ? 'previous' : 'next']();
    };
  };
  onresize = fit;
}

let rows = Array(film.height).fill(Array(film.width).fill({ character: ' ', columns: 1, look: 0 }));
for (const beat of beats) beat.frames = beat.frames.map((changes) => (rows = applyChanges(rows, changes)));
element('screen').style.cssText = 'font-size: 16px; --cell: 1ch';
listen();
goTo(0);
fit();
