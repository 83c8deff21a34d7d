// A cell's data-key is lowest for the best, which comes first.
const headers = [...document.querySelectorAll("#ranking thead th")];
const body = document.querySelector("#ranking tbody");

function sortBy(header, column) {
  const key = (row) => row.cells[column].dataset.key;
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  // Unknown values stay last in either direction.
  const known = [...body.rows].filter((row) => key(row) !== "");
  // The answers in an asked column are words.
  const compare = (a, b) => a - b || a.localeCompare(b, "en", { numeric: true });
  body.prepend(...known.sort((a, b) => compare(key(a), key(b)) * direction));
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

headers.forEach((header, column) => header.addEventListener("click", () => sortBy(header, column)));

// Not every browser opens a fold for a link that leads into it, or for printing.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const fold = link && !event.defaultPrevented && document.querySelector(link.hash)?.closest("details");
  if (fold && !(link.dataset.claim && window.frameElement)) fold.open = true;
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => { fold.open = true; }));
