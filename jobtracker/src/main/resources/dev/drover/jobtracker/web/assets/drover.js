// Keeps a live page current by fetching it anew and changing only what differs, so that focus,
// scroll positions, selections and half-filled forms stay. Every page also works without this.
"use strict";

const SHORTEST_PAUSE_MS = 1000;
const PAUSE_PER_FETCH_TIME = 5;
const main = document.getElementById("main");
const pause = document.getElementById("pause");
const connection = document.getElementById("connection");
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
let paused = false;

function localizeTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = localTime.format(new Date(time.dateTime));
  }
}

function isSameKind(one, other) {
  return one.nodeName === other.nodeName && one.id === other.id;
}

function updateAttributes(shown, fresh) {
  for (const { name } of [...shown.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value && name !== "open") shown.setAttribute(name, value);
  }
}

// Moving an element would take the focus from it, so those before a match are removed instead.
function updateChildren(shown, fresh) {
  let next = shown.firstChild;
  const dropUntil = (end) => {
    while (next !== end) {
      const stale = next;
      next = next.nextSibling;
      stale.remove();
    }
  };
  for (const child of [...fresh.childNodes]) {
    const namesake = child.id && document.getElementById(child.id);
    if (namesake && namesake.parentNode === shown) dropUntil(namesake);
    if (next && isSameKind(next, child)) {
      update(next, child);
      next = next.nextSibling;
    } else {
      shown.insertBefore(child, next);
    }
  }
  dropUntil(null);
}

// A log is left alone while its reader has scrolled up or selected something in it.
function updateTail(shown, fresh) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && shown.contains(selection.anchorNode);
  if (!selected && shown.scrollHeight - shown.scrollTop - shown.clientHeight < 8) {
    shown.textContent = fresh.textContent;
    shown.scrollTop = shown.scrollHeight;
  }
  return shown.textContent === fresh.textContent;
}

function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
  } else if (shown.hasAttribute("data-tail")) {
    // Stay live, even after the attempt's end, until the reader has been shown the last lines.
    if (!updateTail(shown, fresh)) main.setAttribute("data-live", "");
  } else {
    updateAttributes(shown, fresh);
    updateChildren(shown, fresh);
  }
}

function scrollToEndOfLog() {
  const log = main.querySelector("[data-tail]");
  if (log) log.scrollTop = log.scrollHeight;
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const hadLog = main.querySelector("[data-tail]");
  const focused = document.activeElement;
  localizeTimes(page);
  update(main, page.getElementById("main"));
  if (!hadLog) scrollToEndOfLog();
  if (!focused.isConnected) {
    // Its row has moved, as when a job finishes.
    [...document.links].find((link) => link.href === focused.href)?.focus({ preventScroll: true });
  }
}

async function stayCurrent() {
  let fetchTime = 0;
  while (main.hasAttribute("data-live")) {
    pause.hidden = false;
    const wait = Math.max(SHORTEST_PAUSE_MS, fetchTime * PAUSE_PER_FETCH_TIME);
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (paused || document.hidden) continue;
    const start = performance.now();
    const problem = await refresh().then(
      () => "",
      () => "This page may be out of date, as the JobTracker did not send it. Trying again.",
    );
    if (connection.textContent !== problem) connection.textContent = problem;
    fetchTime = Math.min(performance.now() - start, 2000);
  }
  if (pause) pause.hidden = true;
}

pause?.addEventListener("click", () => {
  paused = !paused;
  pause.textContent = paused ? "Resume updates" : "Pause updates";
});

document.addEventListener("keydown", (event) => {
  const search = main.querySelector("input[type=search]");
  const confirmation = main.querySelector(".confirm[open]");
  if (event.key === "/" && search && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && confirmation) {
    confirmation.open = false;
    confirmation.querySelector("summary").focus();
  }
});

localizeTimes(document);
scrollToEndOfLog();
stayCurrent();
