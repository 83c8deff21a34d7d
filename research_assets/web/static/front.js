// The front page, sources and uploads, and the models' download. The block keeps its names to itself.
{
  const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const problemIn = async (reply) => {
    if (!reply) return GONE;
    const text = await reply.text(), page = new DOMParser().parseFromString(text, "text/html");
    return [...page.querySelectorAll(".problem p")].map((line) => line.textContent).join(" ") || text;
  };
  const complain = (place, text) => place.append(made("p", { className: "problem", textContent: text }));

  // Sources: a hidden field holds them as JSON, and each is shown as a chip.
  const uploading = new Set();
  const sourcesOf = (box) => JSON.parse(find("[name=sources]", box).value);
  const nameOf = (source) =>
    source.includes("://") ? source.replace(/^https?:\/\/|\/\/[^/]*@|\?.*|\/$/g, (part) => (part.endsWith("@") ? "//" : "")) : source.split(/[/\\]/).findLast(Boolean);

  function drawSources(box) {
    const chips = sourcesOf(box).map((source) => {
      const chip = made("li"), name = nameOf(source) ?? source;
      const remove = made("button", { type: "button", className: "plain", textContent: "✕", ariaLabel: `Remove ${name}` });
      remove.onclick = () => {
        setSources(box, sourcesOf(box).filter((each) => each !== source));
        find("[data-choose]", box).focus();
      };
      chip.append(made("span", { textContent: name }), remove);
      return chip;
    });
    find("ul", box).replaceChildren(...chips, ...box.querySelectorAll("li.waits"));
  }

  function setSources(box, sources) {
    const field = find("[name=sources]", box);
    field.value = JSON.stringify([...new Set(sources)]);
    drawSources(box);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async function upload(box, file) {
    const alerts = find("[role=alert]", box), { megabytes, most } = box.dataset;
    if (file.size > megabytes * 2 ** 20) return complain(alerts, `${file.name} is larger than ${megabytes} MB. Split it, or leave it out.`);
    if (find("ul", box).children.length >= most) return complain(alerts, `${file.name} was left out: the limit is ${most}.`);
    const chip = made("li", { className: "waits", textContent: `Uploading ${file.name}…` });
    find("ul", box).append(chip);
    const reply = await fetch(`/uploads?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file }).catch(() => null);
    const source = reply?.ok && (await reply.json());
    chip.remove();
    if (source) return setSources(box, [...sourcesOf(box), source]);
    complain(alerts, reply ? await problemIn(reply) : `${file.name} did not arrive. If it is a folder, type its path. If not, the app has stopped.`);
  }

  function uploadAll(box, files) {
    find("[role=alert]", box).replaceChildren();
    const all = Promise.all([...files].map((file) => upload(box, file))).finally(() => uploading.delete(all));
    uploading.add(all);
  }

  function addTyped(field) {
    const box = field.closest(".brought"), source = field.value.trim();
    field.value = "";
    if (source) setSources(box, [...sourcesOf(box), source]);
  }

  function connectSources(box) {
    const chooser = find("[type=file]", box), typed = find("[name='sources:new']", box);
    find("[data-choose]", box).onclick = () => chooser.click();
    chooser.onchange = () => {
      uploadAll(box, chooser.files);
      chooser.value = "";
    };
    typed.onkeydown = (event) => {
      if (event.key !== "Enter" || !typed.value) return;
      event.preventDefault();
      addTyped(typed);
    };
    drawSources(box);
  }

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const box = find(".brought");
      if (!box || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      box.classList.toggle("over", type === "dragover");
      box.closest("details")?.setAttribute("open", "");
      if (type !== "drop") return;
      box.scrollIntoView({ block: "nearest" });
      uploadAll(box, event.dataTransfer.files);
    });
  }

  // A form that is refused stays as it was filled in, with the reason beside it.
  async function send(form, button) {
    await Promise.all(uploading);
    const reply = await post(button?.getAttribute("formaction") ?? form.action, form, button).catch(() => null);
    if (reply?.redirected) return arrive(reply);
    if (reply && form.id === "ask") return showReading(form, await parsed(reply), true, true);
    find(":scope > .problem", form)?.remove();
    form.append(made("p", { className: "problem", role: "alert", textContent: await problemIn(reply) }));
  }

  // The fetch has used up the page's confirmation, so it is handed on.
  async function arrive(reply) {
    sessionStorage.said = find("#toast p", await parsed(reply))?.textContent ?? "";
    location.assign(reply.url);
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (form.matches("[action='/models']")) return event.preventDefault(), post("/models", form).catch(() => toast(GONE));
    if (form.dataset.waits) event.submitter.textContent = form.dataset.waits;
    if (!form.matches("#ask, [data-in-place]")) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await send(form, event.submitter).finally(() => { form.ariaBusy = null; });
  });

  function showReading(form, page, whole, wasSent) {
    if (!find("#ask", page)) return toast(find(".problem", page)?.textContent ?? page.body.textContent);
    const offer = find("#verdict a", page), focused = document.activeElement.closest("#reading") && document.activeElement.name;
    offer?.removeAttribute("autofocus");
    // The fields stay while one is being corrected.
    for (const part of ["#ask option", "#verdict", whole ? "#reading" : ".read-as"]) {
      const [now, next] = [find(part), find(part, page)];
      if (next) localTimes(next);
      if (now && next && now.innerHTML !== next.innerHTML) now.replaceChildren(...next.childNodes);
    }
    if (focused) form.elements[focused]?.focus();
    if (wasSent) find("#verdict a")?.focus();
  }

  function readWhileTyping(form) {
    let latest = 0, isOutdated = false;
    form.addEventListener("input", async ({ target }) => {
      if (target.matches("[type=file], [name='sources:new']")) return;
      const turn = ++latest;
      isOutdated ||= !target.closest("#reading") || target.tagName === "SELECT";
      await pause(target.matches("select, [type=hidden]") ? 0 : 250);
      if (turn !== latest) return;
      const reply = await post("/read", form).catch(() => toast(GONE)), page = reply && (await parsed(reply));
      if (!page || turn !== latest) return;
      showReading(form, page, isOutdated);
      isOutdated = false;
    });
    form.elements.query.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
  }

  async function followModels(place) {
    for (let shown = ""; place.isConnected; await pause(1000)) {
      const reply = await fetch(`/models?offer=${place.dataset.models}`).catch(() => null);
      const text = reply ? await reply.text() : shown;
      if (text !== shown) place.innerHTML = shown = text;
      if (reply?.status === 204) return;
    }
  }

  async function showTables(place) {
    const reply = await fetch(place.dataset.tables).catch(() => null);
    if (reply?.ok) place.innerHTML = (await reply.text()).trim();
  }

  const connected = new WeakSet();
  function connect() {
    const parts = { ".brought": connectSources, "#ask": readWhileTyping, "[data-models]": followModels };
    parts["#inputs"] = (inputs) => inputs.addEventListener("toggle", () => inputs.open && showTables(find("[data-tables]", inputs)));
    for (const [selector, start] of Object.entries(parts)) {
      const part = find(selector);
      if (part && !connected.has(part)) connected.add(part), start(part);
    }
  }

  function openInputs() {
    const inputs = find("#inputs");
    if (!inputs) return;
    inputs.open = true;
    find("summary", inputs).focus();
  }

  connect();
  document.addEventListener("swapped", connect);
  document.addEventListener("click", ({ target }) => target.closest("a[href$='#inputs']") && openInputs());
  if (location.hash === "#inputs") openInputs();
  if (sessionStorage.said) toast(sessionStorage.said);
  sessionStorage.removeItem("said");
}
