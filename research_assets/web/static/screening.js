// The screening page works without this. It adds keys, saves without leaving the page, and says when it could not.
(() => {
  if (!find("#screening")) return;
  let waiting = false;

  async function send(form, button) {
    const body = new URLSearchParams(new FormData(form, button));
    const reply = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(60_000) });
    return [reply, await parsed(reply)];
  }

  // The judge takes a moment, so the paper is shown first and its quotes are marked afterwards.
  async function markQuotes() {
    const unread = find("[data-unread]");
    if (!unread) return;
    const reply = await fetch(`?${new URLSearchParams({ read: unread.dataset.unread })}`).catch(() => null);
    if (reply?.ok) unread.replaceWith(find("#abstract", await parsed(reply)));
  }

  function show(reply, page) {
    if (!find("#screening", page)) {
      find("#trouble").textContent = `This was not saved. ${find(".problem", page)?.textContent ?? "Try again."}`;
      return;
    }
    for (const open of document.querySelectorAll("#screening details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
    find("#trouble").textContent = find("#trouble", page).textContent;
    find("#spoken").textContent = find("#saved", page)?.textContent ?? "";
    find("#screening").replaceWith(find("#screening", page));
    if (reply.redirected) history.replaceState(null, "", reply.url);
    find("#screening h1").focus({ preventScroll: true });
    scrollTo(0, 0);
    markQuotes();
  }

  document.addEventListener("submit", async (event) => {
    if (!event.target.matches("[data-saves]")) return;
    event.preventDefault();
    // A second key must not decide on a paper that has not been shown yet.
    if (waiting) return;
    waiting = true;
    try {
      show(...(await send(event.target, event.submitter)));
    } catch {
      find("#trouble").textContent =
        "The app does not answer, so this was not saved. Your earlier decisions are safe. Start the app again, then repeat this one.";
    } finally {
      waiting = false;
    }
  });

  document.addEventListener("keydown", (event) => {
    // A score may follow its reason at once.
    if (event.target.matches(/^\d$/.test(event.key) ? "input, textarea" : "input, textarea, select")) {
      if (event.key === "Escape") find("#screening h1").focus({ preventScroll: true });
      return;
    }
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(event.key)) return;
    const control = find(`#screening [aria-keyshortcuts="${event.key.toLowerCase()}"]`);
    if (!control) return;
    event.preventDefault();
    if (control.matches("button")) control.click();
    else control.focus();
  });
  markQuotes();
})();
