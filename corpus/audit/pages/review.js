// Users' text reaches the page only through textContent and value, so it is never read as markup.

const $ = (id) => document.getElementById(id);
const FIELDS = ["text", "label", "speaker"];
const LISTS = { open: "To review", drafts: "Draft transcripts", all: "All clips", decided: "Decided" };
const players = Object.fromEntries(["published", "recorded", "other"].map((id) => [id, new Player($(id))]));
let items = [], words = {}, index = 0, total = 0, saving = false;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function say(message, isError = false) {
  Object.assign($("status"), { textContent: message, className: isError ? "error" : "" });
}

async function ask(path, options = {}) {
  const response = await fetch(path, { ...options, headers: { "X-Aswat-Key": location.hash.slice(1) } }).catch(() => {
    throw new Error("aswat review has stopped. Start it again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function load() {
  const show = $("show").value || "open";
  const queue = await (await ask(`queue?${new URLSearchParams({ show, search: $("search").value.trim() })}`)).json();
  $("name").textContent = queue.name;
  $("version").textContent = `v${queue.version}`;
  $("show").replaceChildren(
    ...Object.entries(queue.lists).map(([name, count]) => new Option(`${LISTS[name] ?? name} (${count})`, name)),
  );
  $("show").value = show;
  $("label").replaceChildren(new Option("(none)", ""), ...queue.labels.map((label) => new Option(label, label)));
  $("label-row").hidden = !queue.labels.length;
  $("speakers").replaceChildren(...queue.speakers.map((name) => new Option(name)));
  ({ items, words, total } = queue);
  $("items").replaceChildren(...items.map(row));
  open(0);
}

function row(item, at) {
  const state = item.verdict ? `${item.verdict}ed` : (item.flags[0]?.kind ?? (item.draft ? "draft" : ""));
  const line = document.createElement("li"), path = element("span", "path small", "");
  path.append(Object.assign(element("bdi", "", item.place), { dir: "ltr" }));
  line.append(path, element("bdi", "arabic dim", item.text || item.label));
  if (state) line.append(element("span", item.verdict === "accept" ? "tag good" : "tag", state));
  line.onclick = () => open(at);
  return line;
}

function open(at) {
  index = Math.max(0, Math.min(at, items.length - 1));
  const item = items[index];
  $("clip").hidden = !item;
  $("empty").hidden = Boolean(item);
  $("count").textContent = item ? `Clip ${index + 1} of ${total}, ${items.filter((one) => one.verdict).length} decided` : "No clips";
  Object.values(players).forEach((player) => player.clear());
  if (!item) return;
  $("items").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = $("items").children[index];
  line.setAttribute("aria-current", "true");
  if (innerWidth > 800) line.scrollIntoView({ block: "nearest" });

  $("place").textContent = item.place;
  const snr = item.snr_db === null ? null : `SNR ${item.snr_db.toFixed(0)} dB`;
  $("facts").textContent = [`${item.seconds.toFixed(1)} s`, snr, item.split].filter(Boolean).join(" · ");
  const draft = { kind: "draft", detail: "a model wrote this text; accepting makes it yours" };
  $("flags").replaceChildren(...[...item.flags, ...(item.draft ? [draft] : [])].map(({ kind, detail }) => {
    const flag = document.createElement("li");
    flag.append(element("span", "tag", kind), element("span", "", detail));
    return flag;
  }));
  for (const field of ["label", "speaker", "text"]) $(field).value = item.edits?.[field] ?? unedited(item, field);
  $("vowelled").textContent = item.vowelled;
  $("suggestion").textContent = Object.values(item.suggestion).join(", ");
  $("suggest").hidden = !$("suggestion").textContent;
  $("whole").checked = false;
  $("whole-words").textContent = `and every other clip of ${item.speaker} (A)`;
  $("undo").hidden = !item.verdict;
  $("other").hidden = !item.other;
  $("other").title = item.other?.place ?? "";
  noteEdits();

  sound("published", `published/${item.id}`, item).then((loaded) => loaded && players.published.toggle());
  if (item.other) sound("other", `published/${item.other.id}`, item);
  // The source may take long to decode, so it is not fetched for a clip that is only passed over.
  setTimeout(() => item === items[index] && sound("recorded", `recorded/${item.id}`, item).catch((error) => {
    $("recorded").title = error.message;
  }), 250);
}

async function sound(name, path, item) {
  const response = await ask(path), flac = await response.blob();
  if (item !== items[index]) return false;
  const start = response.headers.get("X-Clip-Start");
  players[name].audio.src = URL.createObjectURL(flac);
  players[name].draw(await flac.arrayBuffer(), start && [Number(start), Number(start) + item.seconds]);
  return true;
}

/** A text that only spells out the label changes with it, here as in the build. */
function unedited(item, field) {
  if (field !== "text" || !item.spells_label) return item[field];
  return Object.hasOwn(words, $("label").value) ? words[$("label").value] : "";
}

function followLabel() {
  if (!("text" in items[index].edits)) $("text").value = unedited(items[index], "text");
  noteEdits();
}

/** Edits stay with their clip until it is decided, so that moving through the list loses none. */
function noteEdits() {
  const item = items[index];
  item.edits = Object.fromEntries(FIELDS.map((field) => [field, $(field).value]).filter(([field, value]) => value !== unedited(item, field)));
  for (const field of FIELDS) $(field).classList.toggle("changed", field in item.edits);
  $("accept").firstChild.textContent = Object.keys(item.edits).length ? "Save and accept " : "Accept ";
  $("vowels-row").hidden = !item.vowelled || $("text").value !== item.text;
  $("whole-row").hidden = !("speaker" in item.edits && item.speaker);
}

async function decide(verdict) {
  if (saving) return;
  const at = index, list = items, item = items[at], whole = $("whole").checked && !$("whole-row").hidden;
  const edits = verdict === "accept" ? { ...item.edits, whole_speaker: whole } : {};
  saving = true;
  try {
    const body = JSON.stringify({ clip: item.id, verdict, ...edits });
    list[at] = await (await ask("decisions", { method: "POST", body })).json();
  } finally {
    saving = false;
  }
  say(verdict === "undo" ? "Undone" : `Saved: ${verdict}ed`);
  if (list !== items) return;
  if (whole) items.filter((other) => other.speaker === item.speaker).forEach((other) => (other.speaker = list[at].speaker));
  $("items").children[at].replaceWith(row(items[at], at));
  document.activeElement.blur();
  const next = items.findIndex((other, place) => place > at && !other.verdict);
  if (verdict !== "undo" && total > items.length && items.every((other) => other.verdict)) return load();
  open(verdict === "undo" || next < 0 ? at : next);
}

function edit(field, value) {
  if (value) $(field).value = value;
  $(field).focus();
  if (field === "speaker") $(field).select();
  noteEdits();
}

function takeSuggestion() {
  for (const [field, value] of Object.entries(items[index].suggestion)) {
    $(field).value = value;
    $(field).oninput();
  }
}

// By the key's place, not its letter, so that they work on an Arabic layout too.
const KEYS = {
  Space: () => players.published.toggle(),
  KeyO: () => ($("recorded").firstElementChild.width > 1 ? players.recorded.toggle() : say($("recorded").title, true)),
  KeyC: () => items[index].other && players.other.toggle(),
  KeyJ: () => open(index + 1), ArrowDown: () => open(index + 1),
  KeyK: () => open(index - 1), ArrowUp: () => open(index - 1),
  KeyT: () => edit("text"), KeyV: () => edit("text", $("text").value === items[index].text && items[index].vowelled),
  KeyL: () => edit("label"), KeyS: () => edit("speaker"),
  KeyG: takeSuggestion, KeyA: () => $("whole").click(),
  KeyX: () => decide("reject"), KeyU: () => decide("undo"),
  Slash: () => $("search").focus(),
};

document.onkeydown = (event) => {
  const target = event.target, typing = target.matches("input, textarea, select");
  let action;
  if (event.key === "Escape") action = () => target.blur();
  else if (target.closest("header") || !items.length || event.isComposing || event.altKey || event.metaKey) return;
  else if (event.ctrlKey) action = event.code === "Space" && KEYS.Space;
  else if (target.matches("button:not(.player):focus-visible") && ["Enter", " "].includes(event.key)) return;
  else if (event.key === "Enter") action = () => decide("accept");
  else action = !typing && KEYS[event.code];
  if (!action) return;
  event.preventDefault();
  // A key that is held down may run through the list, but never decides clips unheard.
  if (!event.repeat || ["KeyJ", "KeyK", "ArrowDown", "ArrowUp"].includes(event.code)) action();
};

const buttons = { accept: () => decide("accept"), reject: KEYS.KeyX, undo: KEYS.KeyU, suggest: KEYS.KeyG, vowels: KEYS.KeyV };
for (const [id, action] of Object.entries(buttons)) $(id).onclick = () => { $(id).blur(); action(); };
for (const field of FIELDS) $(field).oninput = field === "label" ? followLabel : noteEdits;
$("show").onchange = $("search").onchange = (event) => { event.target.blur(); load(); };
window.onhashchange = load;
window.onunhandledrejection = (event) => say(event.reason.message, true);
window.onbeforeunload = (event) => { if (items.some((item) => Object.keys(item.edits ?? {}).length)) event.preventDefault(); };
load();
