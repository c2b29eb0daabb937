// Pictures of memory: who touched which element, one warp's access, and the wrong outputs.
const WIDTH = 980, MOST_CELLS = 6144, VERBS = ['reads', 'writes', 'updates'];
const trace = data.trace, accesses = trace.access ?? [];
const byId = records => new Map((records ?? []).map(record => [record.id, record]));
const grids = byId(trace.grid), arrays = byId(trace.array), places = byId(trace.place);

const lineAt = id => places.get(id)?.file === data.path ? places.get(id).line : 0;
const nameOf = array => array.name || `allocation ${array.id + 1} (${number(array.bytes)} bytes)`;
const shapeOf = size => size.slice(0, size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1);
const launchOf = grid =>
  `${grid.name}<<<${[grid.blocks, grid.threads].map(size => shapeOf(size).join('×')).join(', ')}>>>`;

function positionIn(size, index) {
  const at = [index % size[0], Math.floor(index / size[0]) % size[1],
    Math.floor(index / size[0] / size[1])].slice(0, shapeOf(size).length);
  return at.length > 1 ? `(${at.join(', ')})` : String(at[0]);
}

// Cells in rows, with the index of each row's first beside it. `cellAt` gives [attributes, tip].
function cells(count, row, description, cellAt, textAt) {
  const wraps = !(row > 1 && row <= 256);
  const columns = wraps ? (count <= 256 ? 32 : count <= 2048 ? 64 : 128) : row;
  const side = Math.min(28, Math.floor((WIDTH - 56) / columns)), gap = side > 6 ? 1 : 0;
  const rows = Math.ceil(count / columns), step = Math.ceil(14 / side), shapes = [];
  for (let i = 0; i < count; i++) {
    const x = 56 + i % columns * side, y = Math.floor(i / columns) * side;
    shapes.push(box(x, y, side - gap, side - gap, ...cellAt(i)));
    if (side >= 26 && textAt) shapes.push(label(x + 13.5, y + 18, textAt(i), 'middle', 'cell'));
  }
  for (let y = 0; y < rows; y += step)
    shapes.push(label(50, y * side + side / 2 + 5, wraps ? y * columns : `row ${y}`, 'end'));
  return drawing(56 + columns * side, rows * side + 8, description, shapes);
}

function touchesOf(some, array, element) {
  const touches = new Map();
  for (const access of some)
    access.offsets.forEach((offset, lane) => {
      for (let byte = 0; offset >= 0 && byte < access.size; byte += element) {
        const index = Math.floor((offset - array.start + byte) / element);
        if (!touches.has(index)) touches.set(index, []);
        touches.get(index).push({access, thread: access.thread + lane});
      }
    });
  return touches;
}

// The hue is the block's, and the shade the thread's place in it.
function colourOf({access, thread}, grid) {
  const threads = grid.threads[0] * grid.threads[1] * grid.threads[2];
  const hue = [215, 38, 280, 175, 320][access.block % 5]; // not the red and green of wrong and right
  return `hsl(${hue} 62% ${80 - 28 * thread / threads}%)`;
}

const racesOn = (array, index, row) => data.findings.some(finding => finding.kind.endsWith('-race') &&
  [`\`${array.name}[${index}]\``, `\`${array.name}[${Math.floor(index / row)}][${index % row}]\``]
    .some(element => finding.message.includes(element)));

function elementMap(some, grid) {
  const array = arrays.get(some[0].array), writes = some[0].kind > 0;
  const element = array.element || Math.min(4, some[0].size);
  const touches = touchesOf(some, array, element);
  const indices = [...touches.keys()].sort((a, b) => a - b), end = indices.at(-1) + 1;
  const whole = Math.ceil(array.bytes / element) || end, row = array.row || array.pitch / element;
  const start = indices[0] >= MOST_CELLS ? indices[0] : 0;
  const count = whole <= MOST_CELLS ? whole : Math.min(end - start, MOST_CELLS);
  const who = touch => `thread ${positionIn(grid.threads, touch.thread)} of block ` +
    `${positionIn(grid.blocks, touch.access.block)}, line ${lineAt(touch.access.place) || '?'}`;
  const cellAt = i => {
    const here = touches.get(start + i), name = `${nameOf(array)}[${start + i}]`;
    if (!here) return [{class: 'idle'}, `${name}: no thread`];
    return [{fill: colourOf(here[0], grid), class: racesOn(array, start + i, row) ? 'touched raced' : 'touched'},
      [name, ...here.slice(0, 8).map(who), ...here.length > 8 ? [`and ${here.length - 8} more`] : []].join('\n')];
  };
  const times = [...touches.values()].reduce((sum, here) => sum + here.length, 0) / touches.size;
  const title = `${nameOf(array)}, ${writes ? 'written' : 'read'}`;
  return [html('h3', {}, title, array.shared && ` (shared, in block ${positionIn(grid.blocks, some[0].block)})`),
    remark(`${number(touches.size)} of ${counted(whole, 'element')}, each ` +
      (times === 1 ? 'once.' : `${times.toFixed(1)} times on average.`) +
      (count < whole ? ` Drawn: ${number(count)}, from element ${number(start)}.` : '')),
    cells(count, start ? 0 : row, title, cellAt, i => touches.get(start + i)?.[0].thread ?? '')];
}

function elementsPicture() {
  const ofGrid = groupBy(accesses, access => access.grid);
  if (!ofGrid.size) return null;
  const draw = id => {
    const all = ofGrid.get(id), block = all.find(access => arrays.get(access.array).shared)?.block;
    const shown = all.filter(access => !arrays.get(access.array).shared || access.block === block);
    return [...groupBy(shown, access => `${access.array} ${access.kind > 0}`).values()].slice(0, 12)
      .map(some => elementMap(some, grids.get(id)));
  };
  return [remark('A cell is an element, coloured by the first thread to touch it: the hue changes with the block, and is ' +
    'darker for later threads. Grey is untouched. Point at a cell for its threads.'),
  wasCut(trace, 'accesses') && remark('The run made too many accesses to keep, so later ones look ' +
    'untouched here. A smaller size shows them all.'),
  chooser('Launch', [...ofGrid.keys()].slice(0, 200), id => `${id}: ${launchOf(grids.get(id))}`, draw)];
}

const wasCut = (of, what) => (of.cut ?? []).some(cut => cut.what === what);
const laneColour = lane => `hsl(${215 + lane * 4} 75% 74%)`;
const laneX = lane => 70 + lane * 28;

function lanesRow(access) {
  return [label(62, 18, 'lane', 'end'), access.offsets.map((offset, lane) => [
    box(laneX(lane), 0, 26, 26, offset < 0 ? {class: 'idle'} : {fill: laneColour(lane)}),
    label(laneX(lane) + 13, 18, lane, 'middle', offset < 0 ? '' : 'cell')])];
}

function sectorsPicture(access) {
  const live = access.offsets.flatMap((offset, lane) => offset < 0 ? [] : [{offset, lane}]);
  const sectors = [...new Set(live.map(each => Math.floor(each.offset / 32)))].sort((a, b) => a - b);
  const pitch = Math.min(224, 896 / sectors.length), byte = (pitch - 4) / 32;
  const xOf = offset => 70 + sectors.indexOf(Math.floor(offset / 32)) * pitch + offset % 32 * byte;
  return drawing(WIDTH, 146, 'lanes over sectors', lanesRow(access), label(62, 114, 'sector', 'end'),
    sectors.map(sector => [box(xOf(sector * 32), 96, pitch - 4, 26, {class: 'idle'}),
      label(xOf(sector * 32) + pitch / 2 - 2, 138, sector > 999 && pitch < 50 ? '' : sector, 'middle')]),
    live.map(({offset, lane}) => [
      svg('line', {x1: laneX(lane) + 13, y1: 26, x2: xOf(offset) + access.size * byte / 2, y2: 96,
        stroke: laneColour(lane)}),
      box(xOf(offset), 96, access.size * byte - .5, 26, {fill: laneColour(lane)},
        `lane ${lane}: byte ${offset}`)]));
}

function banksPicture(access) {
  const banks = Array.from({length: 32}, () => new Map());
  access.offsets.forEach((offset, lane) => {
    for (let word = offset >> 2; offset >= 0 && word * 4 < offset + access.size; word++)
      banks[word % 32].set(word, [...banks[word % 32].get(word) ?? [], lane]);
  });
  const depth = Math.max(...banks.map(bank => bank.size)), side = depth > 8 ? 14 : 26;
  return drawing(WIDTH, 26 + depth * (side + 2), 'lanes over banks', label(62, 14, 'bank', 'end'),
    label(62, 24 + side * .7, 'lanes', 'end'), banks.map((bank, i) => [
      label(laneX(i) + 13, 14, i, 'middle'), box(laneX(i), 22, 26, side, {class: 'idle'}),
      [...bank].map(([word, lanes], level) => [
        box(laneX(i), 22 + level * (side + 2), 26, side, {fill: laneColour(lanes[0])},
          `word ${word}: lane ${lanes.join(', ')}`),
        label(laneX(i) + 13, 26 + level * (side + 2) + side / 2,
          lanes[0] + (lanes.length > 1 ? '+' : ''), 'middle', 'cell')])]));
}

function warpPicture() {
  const waste = access => access.taken / access.needed;
  const worst = [...groupBy(accesses, each => `${each.place} ${each.array} ${each.kind}`).values()]
    .map(some => some.reduce((a, b) => waste(b) > waste(a) ? b : a))
    .sort((a, b) => waste(b) - waste(a)).slice(0, 200);
  if (!worst.length) return null;
  const describe = access =>
    `line ${lineAt(access.place) || '?'} ${VERBS[access.kind]} ${nameOf(arrays.get(access.array))}`;
  const draw = access => {
    const shared = arrays.get(access.array).shared, grid = grids.get(access.grid);
    return [html('p', {}, `Warp ${access.thread / 32} of block ${positionIn(grid.blocks, access.block)} takes `,
      html('b', {class: waste(access) >= 2 ? 'error' : 'passed'},
        shared ? counted(access.taken, 'pass', 'passes') : counted(access.taken, 'sector')),
      `; the least possible is ${access.needed}.`),
    shared ? banksPicture(access) : sectorsPicture(access),
    remark(shared ? 'Shared memory has 32 banks, and each serves one word in a pass. Words stacked in ' +
      'one bank take turns; lanes that want the same word (+) share it.'
      : 'Global memory moves in sectors of 32 bytes. The grey part of a sector is moved and not used.')];
  };
  return chooser('The worst warp where', worst, describe, draw);
}

function outputMap(output) {
  const STATES = ['right', 'unwritten', 'wrong'], totals = [0, 0, 0];
  const share = Math.ceil(output.count / MOST_CELLS), states = [];
  for (let i = 0, at = 0; i < output.runs.length; at += output.runs[i + 1], i += 2) {
    const [state, length] = output.runs.slice(i, i + 2);
    totals[state] += length;
    for (let cell = Math.floor(at / share); cell * share < at + length; cell++)
      states[cell] = Math.max(states[cell] ?? 0, state);
  }
  return [html('h3', {}, output.name),
    remark(totals.map((total, state) => `${number(total)} ${STATES[state]}`).join(', ') + '.' +
      (share > 1 ? ` A cell stands for ${share} elements, and shows the worst.` : '')),
    cells(states.length, share > 1 ? 0 : output.row, `wrong values of ${output.name}`,
      i => [{class: STATES[states[i]]}, `${output.name}[${i * share}]: ${STATES[states[i]]}`])];
}

function outputsPicture() {
  const wrong = (data.outputs ?? []).filter(output => output.runs.some((state, i) => i % 2 === 0 && state));
  return wrong.length > 0 &&
    [legend([['right', 'right'], ['unwritten', 'never written'], ['wrong', 'wrong']]), wrong.map(outputMap)];
}
