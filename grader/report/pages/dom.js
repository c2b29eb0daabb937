// Making elements. A string always becomes a text node, so the data can never be markup.
'use strict';
const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// Text in which `quotations` are code.
const prose = text => text.split('`').map((piece, i) => i % 2 ? html('code', {}, piece) : piece);
const remark = text => html('p', {class: 'faint'}, prose(text));
const number = value => value.toLocaleString('en');
const counted = (value, noun, plural = noun + 's') =>
  `${number(value)} ${value === 1 ? noun : plural}`;

const drawing = (width, height, label, ...children) => html('div', {class: 'scroll'},
  svg('svg', {viewBox: `0 0 ${width} ${height}`, width, height, role: 'img', 'aria-label': label},
    children));
const box = (x, y, width, height, attributes, tip) =>
  svg('rect', {x, y, width, height, ...attributes}, tip && svg('title', {}, tip));
const label = (x, y, text, anchor = 'start', style = '') =>
  svg('text', {x, y, 'text-anchor': anchor, class: style}, String(text));
const legend = entries => html('p', {class: 'legend'}, entries.map(([style, text]) =>
  html('span', {}, html('i', {class: style}), text)));

// A menu, and under it whatever `draw` makes of the choice.
function chooser(caption, choices, describe, draw, first = 0) {
  const menu = html('select', {}, choices.map(choice => html('option', {}, describe(choice))));
  const view = html('div');
  menu.selectedIndex = first;
  menu.onchange = () => view.replaceChildren(html('div', {}, draw(choices[menu.selectedIndex])));
  menu.onchange();
  return [html('label', {}, caption + ' ', menu), view];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
