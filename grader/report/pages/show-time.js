// Pictures of time and order: races, streams, child launches, and the time against its limits.
function duration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms']
    : seconds >= 1e-6 ? [1e6, 'µs'] : [1e9, 'ns'];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

function raceSide(place) {
  return html('div', {class: 'side'}, html('b', {}, place.label ?? ''),
    place.line && html('a', {href: `#line-${place.line}`}, `line ${place.line}`),
    place.source && html('pre', {}, place.source.trim()));
}

function racePicture(race) {
  const element = race.message.match(/^(.*?) is (?:written|read|updated)/)?.[1] ?? 'the same memory';
  return html('div', {class: 'race'}, raceSide(race.other ?? race),
    html('div', {class: 'clash'}, html('div', {}, '→ ', html('b', {}, prose(element)), ' ←'),
      html('small', {}, race.kind === 'shared-race' ? 'no barrier between' : 'nothing orders them')),
    raceSide(race));
}

function racesPicture() {
  const races = data.findings.filter(finding => finding.kind.endsWith('-race'));
  return races.length > 0 &&
    [remark('Either side may get there first, so the result is a matter of luck.'), races.map(racePicture)];
}

function streamsDrawing(of) {
  const tasks = of.task, named = byId(of.grid);
  const streams = [...new Set(tasks.map(task => task.stream))].sort((a, b) => a - b).slice(0, 64);
  const origin = Math.min(...tasks.map(task => task.start_ns));
  const span = Math.max(...tasks.map(task => task.end_ns)) - origin || 1;
  const xOf = time => 100 + (time - origin) / span * (WIDTH - 130), bottom = streams.length * 30 + 4;
  const bar = task => {
    const name = named.get(task.grid)?.name ?? (task.what === 'a copy' ? `${task.engine} copy` : task.what);
    const x = xOf(task.start_ns), y = streams.indexOf(task.stream) * 30 + 2;
    const width = Math.max(1.5, xOf(task.end_ns) - x - .5);
    return [box(x, y, width, 24, {class: task.engine, rx: 2},
      `${name}: ${duration((task.end_ns - task.start_ns) / 1e9)}`),
    width > name.length * 7 + 8 && label(x + 5, y + 16, name, 'start', 'cell')];
  };
  return drawing(WIDTH, bottom + 22, 'timeline of streams',
    [0, .25, .5, .75, 1].map(part => [
      svg('line', {class: 'tick', x1: xOf(origin + part * span), x2: xOf(origin + part * span), y1: 0, y2: bottom}),
      label(xOf(origin + part * span), bottom + 15, part ? duration(part * span / 1e9) : '0', 'middle')]),
    streams.map((stream, i) => label(92, i * 30 + 18, stream === 1 ? 'default' : `stream ${stream - 1}`, 'end')),
    tasks.filter(task => streams.includes(task.stream)).map(bar));
}

function timelinePicture() {
  const runs = [data.timed && {name: `${data.timed.case} (timed)`, trace: data.timed.trace},
    {name: data.case ?? 'the whole program', trace}].filter(run => run?.trace.task?.length);
  const draw = run => [streamsDrawing(run.trace),
    wasCut(run.trace, 'tasks') && remark(`Only the first ${number(run.trace.task.length)} are drawn.`)];
  return runs.length > 0 && [
    remark('Modelled times. In a gap, the stream is waiting for the host, or for an engine that is busy.'),
    legend([['upload', 'upload'], ['kernel', 'kernel'], ['download', 'download'],
      ['on-device', 'copy or memset on the device'], ['host', 'on the host']]),
    chooser('Run', runs, run => run.name, draw)];
}

function familyTree(siblings, childrenOf, depth) {
  const SHOWN = 12;
  const branch = grid => {
    const children = childrenOf.get(grid.id) ?? [], line = lineAt(grid.place);
    const title = [html('code', {}, launchOf(grid)), html('span', {class: 'faint'},
      ` ${grid.parent ? grid.kind : 'from the host'}${line ? `, line ${line}` : ''}`,
      children.length > 0 && `; launches ${number(children.length)}`)];
    if (!children.length) return html('li', {}, title);
    const fold = html('details', {}, html('summary', {}, title));
    const unfold = () => fold.childElementCount > 1 || fold.append(familyTree(children, childrenOf, depth + 1));
    fold.ontoggle = unfold;
    if (depth < 3) fold.open = unfold() ?? true;
    return html('li', {}, fold);
  };
  const list = html('ul', {class: 'tree'}, siblings.slice(0, SHOWN).map(branch));
  const more = html('button', {}, `${number(siblings.length - SHOWN)} more`);
  more.onclick = () => more.parentNode.replaceWith(...siblings.slice(SHOWN).map(branch));
  return fill(list, {}, [siblings.length > SHOWN && html('li', {}, more)]);
}

function childrenPicture() {
  const childrenOf = groupBy(grids.values(), grid => grid.parent);
  return childrenOf.size > 1 && [
    remark(`${counted(grids.size - childrenOf.get(0).length, 'child grid')}` +
      (wasCut(trace, 'grids') ? ', and more that were not kept.' : '.')),
    familyTree(childrenOf.get(0).filter(grid => childrenOf.has(grid.id)), childrenOf, 0)];
}

function bars(rows) {
  const longest = Math.max(...rows.map(row => row.seconds));
  return drawing(WIDTH, rows.length * 30, 'times', rows.map((row, i) => {
    const width = Math.max(1.5, row.seconds / longest * (WIDTH - 330));
    return [label(232, i * 30 + 17, row.name.slice(-34), 'end'), box(240, i * 30, width, 24, {class: row.style, rx: 2}),
      label(248 + width, i * 30 + 17, duration(row.seconds), 'start', 'strong')];
  }));
}

// Pinned copies can cross the bus both ways at once; anything else adds up.
function timeToMove(traffic, device) {
  const total = (over, way) => traffic.reduce((sum, each) => sum + (each.over === over ? each[way] : 0), 0);
  return Math.max((total('dram', 'in') + total('dram', 'out')) / device.dram,
    (total('pageable', 'in') + total('pageable', 'out')) / device.pageable,
    Math.max(total('managed', 'in'), total('managed', 'out')) / device.managed,
    Math.max(total('pinned', 'in'), total('pinned', 'out')) / device.pinned);
}

const LIMIT = 'The limit is the time that the modelled H100 needs just to move the data once. ' +
  'Work that is mostly arithmetic cannot come near it.';

function partTimePicture(timing) {
  const device = data.timed?.trace.device?.[0], limit = device && timeToMove(data.timed.traffic, device);
  return [html('p', {}, `${timing.ratio.toFixed(2)} times par (${timing.source}), for ${timing.score} of ` +
    `${timing.max_score} points. You get full points if you take at most ${timing.full_at} times as long as par, ` +
    `falling to 0 at ${timing.none_at} times.`),
  bars([{name: 'yours', seconds: timing.seconds, style: timing.score < timing.max_score ? 'unwritten' : 'kernel'},
    {name: 'par', seconds: timing.par_seconds, style: 'upload'},
    limit && {name: 'the memory\'s limit', seconds: limit, style: 'host'}].filter(Boolean)),
  limit && remark(LIMIT)];
}

function timePicture() {
  if (data.part) return data.part.timing?.seconds && partTimePicture(data.part.timing);
  const kernels = [...groupBy((trace.task ?? []).filter(task => grids.has(task.grid)),
    task => grids.get(task.grid).name)].slice(0, 20);
  const sum = (tasks, of) => tasks.reduce((total, task) => total + of(task), 0);
  return kernels.length > 0 && [bars(kernels.flatMap(([name, tasks]) => [
    {name: `${name} × ${tasks.length}`, seconds: sum(tasks, task => task.end_ns - task.start_ns) / 1e9, style: 'kernel'},
    {name: 'its memory\'s limit', seconds: sum(tasks, task => task.bytes) / trace.device[0].dram, style: 'host'}])
    .filter(row => row.seconds > 0)),
  remark('Modelled times; a program has no par. ' + LIMIT + ' Neither can a small launch.')];
}
