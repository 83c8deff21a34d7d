// A mission's page: it keeps up with the mission, acts in place, sorts the table and opens the side panel.
function showMarks(root) {
  for (const mark of root.querySelectorAll(".text mark")) mark.closest(".text").scrollTop = mark.offsetTop - 70;
}

function missionPage() {
  const ROWS_AT_FIRST = 8;
  const here = find("#heading").dataset.here, panel = find("#panel"), box = find("#box"), words = box.elements.words;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const served = new Map(all("[data-part]").map((part) => [part.id, part.outerHTML]));
  const table = { sort: null, direction: 1, filter: "", whole: false };
  let version = find("#heading").dataset.version, pages = 0, isActing = false;

  // Keeping up

  function show(page, acted) {
    const focused = document.activeElement.id, known = all("#table [data-sort]").map((header) => header.dataset.sort);
    for (const part of all("[data-part]", page)) {
      const old = document.getElementById(part.id);
      // A form that is being filled in stays.
      const isInUse = !old.contains(acted) && all("details[open]", old).some((each) => find("input, textarea", each) && each.checkVisibility());
      if (isInUse || (served.get(part.id) === part.outerHTML && !old.contains(acted))) continue;
      served.set(part.id, part.outerHTML);
      for (const fold of old.contains(acted) ? [] : all("details[id][open]", old)) page.getElementById(fold.id)?.setAttribute("open", "");
      const left = old.scrollLeft;
      // A live region must stay the same element to be read out.
      for (const name of old.getAttributeNames()) if (!part.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of part.attributes) old.setAttribute(name, value);
      old.replaceChildren(...part.childNodes);
      old.scrollLeft = left;
      localTimes(old);
    }
    version = find("#heading").dataset.version;
    document.title = page.title;
    arrange();
    const added = all("#table .asked [data-sort]").find((header) => !known.includes(header.dataset.sort));
    if (location.search.includes("did=")) added?.closest("th").scrollIntoView({ block: "center", inline: "end" });
    if (document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
    if (find("#toast p", page)) toast(find("#toast p", page).textContent);
    document.dispatchEvent(new Event("swapped"));
  }

  function refuse(...said) {
    const line = Object.assign(document.createElement("p"), { className: "refused" });
    line.innerHTML = "<span></span><button class=plain data-dismiss>Dismiss</button>";
    line.firstChild.append(...said);
    find("#outcome").replaceChildren(line);
    served.delete("outcome");
  }

  async function keepUp() {
    for (let isGone = false; ; ) {
      const { busy, awaited } = find("#heading").dataset, turn = pages;
      await pause(busy === undefined ? 400 : 250);
      if (busy === undefined && turn === pages && (document.hidden || (await pause(1100), turn !== pages))) continue;
      try {
        const reply = await fetch(`${here}/progress?${new URLSearchParams({ awaited })}`);
        if (reply.status === 404) return refuse("This mission has been deleted.");
        if (isActing || (reply.headers.get("ETag") === version && !isGone)) continue;
        const asked = pages, page = await parsed(await fetch(location.href));
        if (asked === pages && !isActing && find("#heading", page)) show(page);
        isGone = false;
      } catch {
        if (!isGone) refuse(GONE);
        isGone = true;
      }
    }
  }

  async function act(event) {
    const form = event.target, button = event.submitter;
    if (event.defaultPrevented || form.method !== "post" || "leaves" in form.dataset) return;
    event.preventDefault();
    if (isActing) return;
    isActing = true;
    try {
      const reply = await post(button?.getAttribute("formaction") ?? form.getAttribute("action"), form, button);
      const page = await parsed(reply), there = new URL(reply.url);
      if (form === box && !reply.redirected && reply.ok) return showUnderstanding(page);
      panel.close();
      if (!reply.ok) return refuse(...(find("#content p", page)?.childNodes ?? [page.body.textContent]));
      if (there.pathname !== here) return location.assign(there);
      if (form === box) clearBox();
      pages++;
      history.replaceState(null, "", there);
      find("#menu").open = false;
      show(page, form);
      if (there.searchParams.has("asked")) document.getElementById(there.searchParams.get("asked"))?.scrollIntoView({ block: "center" });
      if (document.activeElement === document.body) find("#outcome").focus({ preventScroll: true });
    } catch {
      panel.close();
      refuse(GONE);
    } finally {
      isActing = false;
    }
  }

  // The box

  let chosenWay = "", readings = 0;

  function showUnderstanding(page) {
    const isOnWays = document.activeElement.name === "way";
    find("#understanding").replaceChildren(...find("#understanding", page).childNodes);
    if (isOnWays) find(".ways :checked").focus();
  }

  async function read(delay) {
    const turn = ++readings;
    await pause(delay);
    if (turn !== readings) return;
    const body = new URLSearchParams({ words: words.value, way: chosenWay });
    const reply = await fetch(`${here}/read`, { method: "POST", body }).catch(() => refuse(GONE));
    const page = reply?.ok && (await parsed(reply));
    if (page && turn === readings) showUnderstanding(page);
  }

  function clearBox() {
    readings++;
    words.value = chosenWay = "";
    find("#understanding").replaceChildren();
  }

  box.addEventListener("input", ({ target }) => {
    if (target.name === "way") chosenWay = target.value;
    // What was shown is of other words now, so only a way that the user chose may be sent.
    else if (!chosenWay) for (const way of all(".ways input")) way.name = "";
    if (words.value || chosenWay) read(target === words ? 200 : 0);
    else clearBox();
  });
  box.addEventListener("keydown", (event) => event.key === "Escape" && clearBox());

  // The table

  function arrange() {
    const rows = all("#table tbody tr"), headers = all("#table [data-sort]");
    const at = headers.findIndex((header) => header.dataset.sort === table.sort);
    headers.forEach((header, column) => {
      header.closest("th").ariaSort = column !== at ? null : table.direction > 0 ? "ascending" : "descending";
    });
    const key = (row) => JSON.parse(row.cells[at].dataset.key);
    const number = (value) => (typeof value === "number" ? value : parseFloat(value.replace(/^[^\w-]+|,(?=\d{3})/g, "")));
    const compare = (a, b) => number(a) - number(b) || String(a).localeCompare(b, [], { numeric: true });
    // Unknown values stay last in either direction.
    if (at >= 0) find("#table tbody").prepend(...rows.filter((row) => key(row) !== null).sort((a, b) => compare(key(a), key(b)) * table.direction));
    const wanted = table.filter.toLowerCase().split(/\s+/), text = (row) => all("[data-key]", row).map((cell) => cell.textContent).join().toLowerCase();
    const matching = all("#table tbody tr").filter((row) => wanted.every((word) => text(row).includes(word)));
    const shown = new Set(table.whole || matching.length <= ROWS_AT_FIRST + 2 ? matching : matching.slice(0, ROWS_AT_FIRST));
    for (const row of rows) row.hidden = !shown.has(row);
    Object.assign(find("#more"), { hidden: shown.size === matching.length, textContent: `Show all ${matching.length}` });
    find("#matches").textContent = table.filter ? `${matching.length} of ${rows.length} match` : "";
    if (find("#filter")) find("#filter").value = table.filter;
    markOverflow();
  }

  const frame = find("#table");
  function markOverflow() {
    frame.classList.toggle("is-scrolled", frame.scrollLeft > 0);
    frame.classList.toggle("goes-on", frame.scrollLeft + frame.clientWidth < frame.scrollWidth - 2);
  }
  frame.addEventListener("scroll", markOverflow);
  new ResizeObserver(markOverflow).observe(frame);

  // The side panel

  let opener, openings = 0;

  async function openPanel(link, isTouch) {
    const address = new URL(link.href), turn = ++openings;
    // Citations stand closer than a finger is wide, so a touch opens its neighbours too.
    for (const other of isTouch && link.matches(".cite") ? all(":scope > .cite[data-panel]", link.parentNode) : []) {
      const [a, b] = [link, other].map((each) => each.getBoundingClientRect());
      if (Math.hypot(a.x - b.x, a.y - b.y) < 60) address.search += `,${new URL(other.href).searchParams.get("claim")}`;
    }
    const reply = await fetch(address).catch(() => refuse(GONE));
    // A list that only names a candidate has no words to show.
    if (reply?.status === 404 && link.dataset.panel) return reveal(link.dataset.panel);
    const content = reply && (await contentOf(reply));
    if (!content || turn !== openings) return;
    panel.lastElementChild.replaceWith(content);
    if (!panel.contains(link) && link.isConnected) opener = link;
    find(".opened")?.classList.remove("opened");
    opener?.classList.add("opened");
    if (!panel.open) panel[matchMedia("(min-width: 70rem)").matches ? "show" : "showModal"]();
    panel.focus();
    panel.scrollTop = 0;
    localTimes(panel);
    showMarks(panel);
  }

  panel.addEventListener("close", () => {
    find(".opened")?.classList.remove("opened");
    if (!panel.open && [document.body, panel].some((each) => each === document.activeElement || panel.contains(document.activeElement))) {
      (document.getElementById(opener?.id) ?? opener)?.focus({ preventScroll: true });
    }
  });

  function reveal(hash) {
    if (["#column", "#refine"].includes(hash)) {
      chosenWay = hash.slice(1);
      words.focus();
      return read(0);
    }
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!target) return;
    if (panel.matches(":modal")) panel.close();
    for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    location.hash = hash;
    target.scrollIntoView();
    find("input:not([type=hidden]), textarea", target)?.focus();
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("a, button") ?? event.target;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target === panel && Math.min(event.offsetX, event.offsetY) < 0) panel.close();
    if (target.matches("[data-panel]")) {
      event.preventDefault();
      openPanel(target, event.pointerType === "touch");
    } else if (target.hash && target.pathname === here && target.origin === location.origin) {
      event.preventDefault();
      // After this click has closed the menus, since the target may be in one.
      setTimeout(reveal, 0, target.hash);
    } else if (target.matches("[data-sort]")) {
      table.direction = table.sort === target.dataset.sort ? -table.direction : 1;
      table.sort = target.dataset.sort;
      arrange();
    } else if (target.id === "more") {
      const next = find("#table tr[hidden] a");
      table.whole = true;
      arrange();
      next?.focus({ preventScroll: true });
    } else if (target.id === "onward") {
      frame.scrollBy({ left: frame.clientWidth / 2, behavior: "smooth" });
    } else if (target.id === "print") {
      find("#menu").open = false;
      print();
    } else if (target.matches("[data-dismiss]")) {
      history.replaceState(null, "", here);
      find("#outcome").replaceChildren();
      find("#outcome").focus({ preventScroll: true });
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (target.id === "filter") arrange(Object.assign(table, { filter: target.value }));
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && panel.close());
  document.addEventListener("submit", act);

  let folded = [];
  addEventListener("beforeprint", () => (folded = all("#contents > details:not([open])")).forEach((fold) => { fold.open = true; }));
  addEventListener("afterprint", () => folded.forEach((fold) => { fold.open = false; }));
  panel.tabIndex = find("#outcome").tabIndex = -1;
  arrange();
  if (location.hash) reveal(location.hash);
  keepUp();
}

if (find(".mission #heading")) missionPage();
showMarks(document);
