// Every page works without this. It adds live updates, keys, and evidence over the report.
const find = (selector, root = document) => root.querySelector(selector);
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const post = (url, form, button) => fetch(url, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
const contentOf = async (reply) => find("#content", new DOMParser().parseFromString(await reply.text(), "text/html"));

function readWhileTyping(form) {
  const box = form.elements.query;
  let latest = 0;
  async function read(delay, whole = true) {
    const turn = ++latest;
    await pause(delay);
    if (turn !== latest) return;
    const reply = document.createElement("div");
    reply.innerHTML = await (await post("/read", form)).text();
    if (turn !== latest) return;
    // The fields stay while one is being corrected.
    if (!whole) return find(".read-as")?.replaceChildren(...(find(".read-as", reply)?.childNodes ?? []));
    const focused = document.activeElement.closest("#reading") && document.activeElement.name;
    find("#reading").replaceChildren(...reply.childNodes);
    if (focused) form.elements[focused]?.focus();
  }
  form.addEventListener("input", ({ target }) => {
    if (target === box) read(250);
    else if (target.tagName === "SELECT") read(0);
    else read(250, false);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

async function followProgress(place) {
  for (let look = 0; ; look++) {
    await pause(look < 150 ? 100 : 1000);
    const reply = await fetch(place.dataset.from).catch(() => null);
    if (reply && reply.status !== 200) return location.reload();
    place.innerHTML = reply ? await reply.text() : "<p class=problem>The app does not answer. Start it again with research ui.</p>";
  }
}

function showMarks(root) {
  for (const mark of root.querySelectorAll("mark")) mark.parentNode.scrollTop = mark.offsetTop - 100;
}

function connectReport(frame) {
  const page = frame.contentDocument, dialog = find("#evidence");
  new ResizeObserver(() => { frame.style.height = `${page.documentElement.offsetHeight + 2}px`; }).observe(page.body);
  for (const link of page.querySelectorAll("a[href^=http]")) link.target = "_blank";
  page.addEventListener("click", async (event) => {
    const cited = event.target.closest("[data-claim]");
    if (!cited?.dataset.claim || !(cited.hash || page.getSelection().isCollapsed)) return;
    event.preventDefault();
    const reply = await fetch(`${frame.dataset.evidence}?${new URLSearchParams({ claim: cited.dataset.claim })}`);
    // A list that only names a candidate has no words to show.
    if (reply.status === 404 && cited.hash) {
      page.location.hash = cited.hash;
      find(cited.hash, page).closest("details")?.setAttribute("open", "");
      return find(cited.hash, page).scrollIntoView({ block: "center" });
    }
    find("div", dialog).replaceWith(await contentOf(reply));
    dialog.showModal();
    showMarks(dialog);
  });
}

function screenByKeys() {
  let waiting = false;
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(event.key)) return;
    find(`[aria-keyshortcuts="${event.key.toLowerCase()}"]`)?.click();
  });
  document.addEventListener("submit", async (event) => {
    if (event.target.id !== "decide") return;
    event.preventDefault();
    // A second key must not decide on a paper that has not been shown yet.
    if (waiting) return;
    waiting = true;
    try {
      find("#content").replaceWith(await contentOf(await post(event.target.action, event.target, event.submitter)));
      find("#content h1")?.focus({ preventScroll: true });
    } finally {
      waiting = false;
    }
  });
}

if (find("#ask")) readWhileTyping(find("#ask"));
if (find("#progress")) followProgress(find("#progress"));
if (find("#decide")) screenByKeys();
if (find("#report")) addEventListener("load", () => connectReport(find("#report")));
find("#back")?.addEventListener("click", (event) => {
  if (history.length > 1) event.preventDefault();
  history.back();
});
for (const tool of document.querySelectorAll(".tools details")) {
  tool.addEventListener("toggle", () => tool.open && find("input, textarea, select", tool)?.focus());
}
showMarks(document);
