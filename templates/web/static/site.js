// Previews and autosave. The server reads and marks every answer, and the pages work without this.
"use strict";

const PREVIEW_DELAY = 250;
const SAVE_DELAY = 1200;
const RETRY_DELAY = 5000;
const PATIENCE = 15000;

function post(form, address, fields) {
  const body = new URLSearchParams(fields);
  if (form.elements.sheet) body.set("sheet", form.elements.sheet.value);
  const signal = AbortSignal.timeout(PATIENCE);
  return fetch(address, { method: "POST", body, signal, keepalive: true });
}

function showPreviews(form) {
  const timers = new Map();

  async function update(box, line) {
    const text = box.value;
    const read = await post(form, form.dataset.preview, [[box.name, text]])
      .then((response) => response.json())
      .catch(() => ({ text: "", readable: true }));
    if (box.value !== text) return;
    line.textContent = read.text;
    if (read.readable) box.removeAttribute("aria-invalid");
    else box.setAttribute("aria-invalid", "true");
  }

  form.addEventListener("input", ({ target: box }) => {
    // A verdict belongs to the text that was checked.
    const holder = box.closest(".box");
    holder.className = holder.classList.contains("ticks") ? "box ticks" : "box";
    holder.querySelector(".verdict").textContent = "";
    const line = holder.querySelector(".read");
    clearTimeout(timers.get(box));
    if (line) timers.set(box, setTimeout(update, PREVIEW_DELAY, box, line));
  });
}

function handleEnter(form) {
  form.addEventListener("keydown", (event) => {
    const box = event.target;
    if (event.key !== "Enter" || event.isComposing || !box.matches(".box input")) return;
    event.preventDefault();
    const check = box.closest(".part").querySelector("button");
    const boxes = [...(check ? box.closest(".part") : form).querySelectorAll(".box input")];
    const later = boxes.slice(boxes.indexOf(box)).filter((other) => other.name !== box.name);
    const next = later.find((other) => !check || !other.value);
    if (next) next.focus();
    else check?.click();
  });
}

function saveDrafts(form) {
  const status = document.getElementById("saved");
  const unsaved = new Set();
  let timer;
  let saving = Promise.resolve(true);
  let leaving = false;

  function say(text, isBad) {
    status.textContent = text;
    status.classList.toggle("bad", isBad);
  }

  // Resolves to whether the site answered.
  async function send() {
    const names = [...unsaved];
    const values = new FormData(form);
    const fields = names.map((name) => [name, values.getAll(name).join(", ")]);
    unsaved.clear();
    const response = await post(form, form.dataset.draft, fields).catch(() => null);
    if (response?.ok) {
      if (names.length) say(form.querySelector("[value=submit]") ? "Draft saved, not submitted." : "Saved.", false);
      return true;
    }
    names.forEach((name) => unsaved.add(name));
    if (response?.status === 409) say("Not saved: submissions are closed.", true);
    else if (response?.status === 403) say("Not saved: you are signed out. Submit or check to sign in.", true);
    else {
      say("Not saved: the site cannot be reached. Keep this page open.", true);
      timer = setTimeout(save, RETRY_DELAY);
      return false;
    }
    return true;
  }

  // One at a time, so that an older text never overtakes a newer.
  function save() {
    clearTimeout(timer);
    return (saving = saving.then(send));
  }

  form.addEventListener("input", ({ target }) => {
    unsaved.add(target.name);
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY);
  });
  form.addEventListener("submit", async (event) => {
    if (leaving) return;
    // Leaving for a site that is down would lose what is on this page.
    event.preventDefault();
    if (await save()) {
      leaving = true;
      form.requestSubmit(event.submitter);
    } else say("Not sent: the site cannot be reached. Keep this page open and try again.", true);
  });
  document.addEventListener("visibilitychange", () => unsaved.size && save());
  addEventListener("beforeunload", (event) => unsaved.size && !leaving && event.preventDefault());
}

// Safari does not let the keyboard reach a wide table or formula by itself.
function focusOverflows() {
  for (const area of document.querySelectorAll(".scroll, .equation")) {
    if (area.scrollWidth > area.clientWidth) area.tabIndex = 0;
  }
}

const answerForm = document.querySelector("form[data-preview]");
if (answerForm) {
  showPreviews(answerForm);
  handleEnter(answerForm);
  if (answerForm.dataset.draft) saveDrafts(answerForm);
}
focusOverflows();
addEventListener("resize", focusOverflows);
