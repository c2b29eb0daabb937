
// Sorts and filters the table of grades. A cell's data-sort, if it has one, is its number.
const table = document.getElementById("grades");
const rows = Array.from(table.tBodies[0].rows);
const titles = Array.from(table.tHead.rows[0].cells);
const collator = new Intl.Collator(undefined, {numeric: true});

function compare(a, b) {
  return "sort" in a.dataset ? a.dataset.sort - b.dataset.sort
                             : collator.compare(a.textContent, b.textContent);
}

titles.forEach((title, column) => title.addEventListener("click", () => {
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  titles.forEach(other => other.removeAttribute("aria-sort"));
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
  table.tBodies[0].textContent = "";
  rows.forEach(row => table.tBodies[0].append(row));
}));

const filter = document.getElementById("filter");
filter.hidden = false;
filter.addEventListener("input", () => {
  const wanted = filter.value.toLowerCase();
  rows.forEach(row => { row.hidden = !row.textContent.toLowerCase().includes(wanted); });
});
