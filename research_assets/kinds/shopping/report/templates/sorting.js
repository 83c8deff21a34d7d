// A cell's key is in data-low or data-high, named for the end that is best. That end comes first.
const headers = [...document.querySelectorAll(".comparison thead th")];
const body = document.querySelector(".comparison tbody");

function compare(a, b) {
  const difference = a - b;
  return Number.isNaN(difference) ? a.localeCompare(b, undefined, { numeric: true }) : difference;
}

function sortBy(header, column) {
  const key = (row) => row.cells[column].dataset.low ?? row.cells[column].dataset.high;
  const sorted = header.getAttribute("aria-sort");
  const ascending = sorted ? sorted === "descending" : "low" in body.rows[0].cells[column].dataset;
  // Unknown values stay last in either direction.
  const known = [...body.rows].filter((row) => key(row) !== "");
  body.prepend(...known.sort((a, b) => compare(key(a), key(b)) * (ascending ? 1 : -1)));
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

headers.forEach((header, column) => header.addEventListener("click", () => sortBy(header, column)));
