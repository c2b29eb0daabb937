// A roofline: the speed of the learner's kernels, par's and the tuned answer's, against their
// arithmetic intensity. Both axes are logarithmic.
const ROOFLINE = {left: 76, right: 700, top: 12, bottom: 330};
const POINT_STYLES = {yours: 'unwritten', par: 'upload', tuned: 'kernel'};

function withPrefix(value) {
  const power = Math.max(0, Math.min(5, Math.floor(Math.log10(value) / 3)));
  return `${Number((value / 1000 ** power).toPrecision(3))} ${['', 'k', 'M', 'G', 'T', 'P'][power]}`;
}

// An axis with room around some values: its ends, its powers of ten, and the pixel of a value.
function logAxis(values, start, end) {
  const [least, most] = [Math.min(...values) / 2.5, Math.max(...values) * 2.5];
  const [low, high] = [Math.log10(least), Math.log10(most)];
  return {
    least,
    most,
    ticks: Array.from({length: Math.floor(high) - Math.ceil(low) + 1}, (_, i) => Number(`1e${Math.ceil(low) + i}`)),
    place: value => start + (Math.log10(value) - low) / (high - low) * (end - start),
  };
}

function rooflineDrawing(points, bandwidth, peak, unit) {
  const {left, right, top, bottom} = ROOFLINE, ridge = peak / bandwidth;
  const x = logAxis([ridge / 10, ridge * 3, ...points.map(point => point.intensity)], left, right);
  const y = logAxis([peak, x.least * bandwidth, ...points.map(point => point.rate)], bottom, top);
  const roof = [[x.least, x.least * bandwidth], [ridge, peak], [x.most, peak]];
  // Labels go below one another, since the three points are often close.
  let lowestLabel = -Infinity;
  const mark = point => {
    const [cx, cy] = [x.place(point.intensity), y.place(point.rate)];
    lowestLabel = Math.max(cy + 4, lowestLabel + 14);
    return [svg('circle', {cx, cy, r: point.name === 'yours' ? 5 : 7.5, class: POINT_STYLES[point.name]},
      svg('title', {}, `${point.name}: ${withPrefix(point.rate)}${unit}/s`)),
    label(cx + 12, lowestLabel, point.name, 'start', 'strong')];
  };
  return drawing(right + 60, bottom + 42, 'roofline',
    x.ticks.map(tick => [svg('line', {class: 'tick', x1: x.place(tick), x2: x.place(tick), y1: top, y2: bottom}),
      label(x.place(tick), bottom + 16, tick, 'middle')]),
    y.ticks.map(tick => [svg('line', {class: 'tick', x1: left, x2: right, y1: y.place(tick), y2: y.place(tick)}),
      label(left - 6, y.place(tick) + 4, `${withPrefix(tick)}/s`, 'end')]),
    svg('polyline', {class: 'roof', points: roof.map(([a, b]) => `${x.place(a)},${y.place(b)}`).join(' ')}),
    label(right - 4, y.place(peak) - 6, `arithmetic: ${withPrefix(peak)}${unit}/s`, 'end'),
    label(left + 10, y.place(roof[0][1]) + 16, `memory: ${withPrefix(bandwidth)}B/s`),
    label((left + right) / 2, bottom + 36, `${unit} for each byte of global memory that is asked for`, 'middle'),
    [...points].sort((a, b) => b.rate - a.rate).map(mark));
}

function rooflinePicture() {
  const device = data.timed?.trace.device?.[0];
  const runs = Object.entries(data.timed?.roofline ?? {}).filter(([, run]) => run.seconds > 0 && run.bytes > 0);
  if (!device || !runs.some(([name]) => name === 'yours')) return false;
  // Work with no floating-point arithmetic, such as a transpose, is counted in instructions.
  const inFloats = runs.every(([, run]) => run.float_operations > 0);
  const [unit, peak] = inFloats ? ['FLOP', 2 * device.instructions] : ['instructions', device.instructions];
  const points = runs.map(([name, run]) => {
    const work = inFloats ? run.float_operations : run.instructions;
    return {name, seconds: run.seconds, intensity: work / run.bytes, rate: work / run.seconds};
  });
  const row = point => html('tr', {}, html('th', {}, point.name), [duration(point.seconds),
    Number(point.intensity.toPrecision(3)), `${withPrefix(point.rate)}${unit}/s`,
    `${Math.round(100 * point.rate / Math.min(peak, point.intensity * device.dram))}%`].map(text => html('td', {}, text)));
  return [remark('The roof is the most that the modelled H100 can do. Under its slope, memory is the limit: to go ' +
    'higher, move right by fetching fewer bytes for the same work. Under its flat part, arithmetic is the limit. A point ' +
    'far below the roof is waiting for something else, and one above it is being served by the caches. ' +
    'Only the kernels\' modelled time at the timed size counts here.' +
    (inFloats ? '' : ' This part is counted in instructions, so needless ones move a point up too: compare the times.')),
  rooflineDrawing(points, device.dram, peak, unit),
  html('table', {class: 'figures'}, html('tr', {}, ['', 'kernels\' time', `${unit} for each byte`, 'speed', 'of the roof']
    .map(title => html('th', {}, title))), points.map(row))];
}
