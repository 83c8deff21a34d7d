// What the pages' scripts share. Every page works without them.
const find = (selector, root = document) => root.querySelector(selector);
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const post = (url, form, button) => fetch(url, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
const parsed = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");
const contentOf = async (reply) => find("#content", await parsed(reply));
const GONE = "The app does not answer. Start it again: what was saved is kept.";

function toast(text) {
  const said = Object.assign(document.createElement("p"), { textContent: text });
  find("#toast").replaceChildren(said);
  setTimeout(() => said.remove(), 8000);
}

function localTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const when = new Date(time.dateTime);
    if (!isNaN(when)) time.textContent = when.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

function closeMenus(event) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (event.key === "Escape") find("summary", menu).focus();
    if (event.key === "Escape" || (!event.key && !menu.contains(event.target))) menu.open = false;
  }
}

find("#back")?.addEventListener("click", (event) => {
  if (history.length > 1) event.preventDefault();
  history.back();
});
document.addEventListener("click", closeMenus);
document.addEventListener("keydown", closeMenus);
localTimes(document);
if (find("#toast p")) toast(find("#toast p").textContent);
