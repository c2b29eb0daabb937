// The page of `grader show`: findings, the source with its counts, and the order of the pictures.
function findingCard(finding) {
  return html('div', {class: `finding ${finding.severity}`},
    html('b', {}, `${finding.severity}[${finding.kind}] `),
    finding.line && html('a', {href: `#line-${finding.line}`}, `line ${finding.line}`),
    html('p', {}, prose(finding.message)),
    finding.note && remark(`note: ${finding.note}`), finding.help && remark(`help: ${finding.help}`));
}

function countsByLine() {
  const totals = new Map();
  for (const {place, counts} of trace.line ?? [])
    totals.set(lineAt(place), counts.map((count, i) => count + (totals.get(lineAt(place))?.[i] ?? 0)));
  totals.delete(0);
  return totals;
}

function sourceRow(text, line, counts, busiest, marks) {
  const [instructions, loads, stores, sectors, leastSectors, passes, leastPasses] = counts ?? [];
  const cell = (count, least) => html('td', {class: count >= 2 * least ? 'count error' : 'count'},
    count > 0 && number(count), count > least && html('small', {}, ` (${(count / least).toFixed(1)}×)`));
  const heat = cell(instructions);
  if (instructions)
    heat.style.background = `linear-gradient(to left, var(--heat) ${100 * instructions / busiest}%, transparent 0)`;
  return html('tr', {id: `line-${line}`, class: marks.length ? 'marked' : ''},
    heat, cell(loads), cell(stores), cell(sectors, leastSectors), cell(passes, leastPasses),
    html('td', {class: 'count faint'}, line),
    html('td', {class: 'code'}, text, marks.map(mark => html('em', {}, ` ← ${mark}`))));
}

function sourcePicture() {
  const totals = countsByLine(), lines = data.source.replace(/\n$/, '').split('\n');
  const busiest = Math.max(1, ...[...totals.values()].map(counts => counts[0]));
  const marks = groupBy(data.findings.flatMap(finding => [finding, finding.other]
    .filter(place => place?.line && place.file === data.file)
    .map(place => ({line: place.line, text: place.label ?? finding.kind}))), mark => mark.line);
  const isNear = line => [-3, -2, -1, 0, 1, 2, 3].some(step => totals.has(line + step) || marks.has(line + step));
  const rows = lines.map((text, i) =>
    sourceRow(text, i + 1, totals.get(i + 1), busiest, (marks.get(i + 1) ?? []).map(mark => mark.text)));
  const everything = html('input', {type: 'checkbox'});
  everything.checked = !totals.size && !marks.size;
  everything.onchange = () => rows.forEach((row, i) => row.hidden = !everything.checked && !isNear(i + 1));
  everything.onchange();
  return [remark('Instructions are counted for each warp, and loads and stores for each thread. A sector is 32 bytes ' +
    'moved to or from global memory, and a pass is one turn at the banks of shared memory. (2.0×) means twice ' +
    'as many as the least possible. Host code has no counts.'),
  html('label', {}, everything, ' Show every line'),
  html('div', {class: 'scroll'}, html('table', {class: 'source'}, html('tr', {},
    ['instructions', 'loads', 'stores', 'sectors', 'passes', 'line', ''].map(title => html('th', {}, title))), rows))];
}

const sections = [
  ['findings', 'Findings', data.findings.length > 0 && data.findings.map(findingCard)],
  ['races', 'The two sides of a race', racesPicture()],
  ['images', 'Images', imagesPicture()],
  ['outputs', 'Wrong outputs', outputsPicture()],
  ['time', 'Time', timePicture()],
  ['roofline', 'Roofline', rooflinePicture()],
  ['source', 'Counts for each line', sourcePicture()],
  ['elements', 'Who touched what', elementsPicture()],
  ['warp', 'One warp\'s access', warpPicture()],
  ['timeline', 'Streams', timelinePicture()],
  ['children', 'Child launches', childrenPicture()],
  ['listing', 'What the compiler made', listingPicture()],
].filter(section => section[2]);

fill(main, {}, [
  html('h1', {}, data.part ? `${data.part.name} in ${data.file}` : data.file),
  html('p', {}, data.part ? [`With ${data.case}, this case `,
    html('b', {class: data.passed ? 'passed' : 'error'}, data.passed ? 'passes' : 'fails'),
    `. The part scores ${data.part.score ?? 'nothing yet'} of ${data.part.max_score}.`] : 'The whole program.',
  ` It ran ${data.unoptimised ? 'unoptimised ' : ''}on the virtual GPU`,
  grids.size ? '.' : ', and launched no kernel.'),
  data.part && remark(`For another case, see \`grader rerun --cases\` and \`grader show --case ${data.part.name}:N\`.`),
  html('nav', {}, sections.map(([id, title]) => html('a', {href: `#${id}`}, title))),
  sections.map(([id, title, content]) => html('section', {id}, html('h2', {}, title), content))]);
