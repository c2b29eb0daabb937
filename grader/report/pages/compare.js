// Files side by side, lined up at the comments that begin their parts if all have as many.
const pieces = data.map(column => column.text.split(/^(?=\/\* ---- Part )/m));
const aligned = pieces.every(each => each.length === pieces[0].length)
  ? pieces : data.map(column => [column.text]);
main.append(
  html('h1', {}, document.title),
  html('div', {class: 'row titles'}, data.map(column => html('h2', {}, column.title))),
  ...aligned[0].map((_, part) =>
    html('div', {class: 'row'}, aligned.map(each => html('pre', {}, each[part])))));
