// Paints the shapes and controls that Python describes, and sends it the user's events. See live_widget.py.
// `mount` works in any page. Only `render`, at the end, knows of Jupyter.

const LATE_MS = 1000; // after this long with no answer, the page says that Python is busy
const RETRY_MS = 5000; // after this long with no answer, the next events are sent anyway
const KEYS = { delete: "delete", backspace: "delete", "Ctrl+z": "undo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo" };

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function keepFromPage(event) {
  event.preventDefault();
  event.stopPropagation();
}

const painters = {
  clip: (ctx, { path }) => ctx.clip(new Path2D(path)),
  image: (ctx, { image, box }) => ctx.drawImage(image, ...box),
  path(ctx, { path, at = [0, 0], within, fill, stroke, width, dashes = [], cap, opacity = 1 }) {
    ctx.save();
    if (within) ctx.clip(new Path2D(within), "evenodd");
    Object.assign(ctx, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, globalAlpha: opacity });
    Object.assign(ctx, { lineCap: cap ?? "butt", lineJoin: "round" }).setLineDash(dashes);
    const outline = new Path2D(path);
    for (let i = 0; i < at.length; i += 2) {
      ctx.translate(at[i] - (at[i - 2] ?? 0), at[i + 1] - (at[i - 1] ?? 0));
      if (fill) ctx.fill(outline, "evenodd");
      if (stroke) ctx.stroke(outline);
    }
    ctx.restore();
  },
  text(ctx, { text, at, fill, font, background, layout }) {
    ctx.save();
    ctx.translate(...at);
    if (layout === "vertical") ctx.rotate(-Math.PI / 2);
    Object.assign(ctx, { font, textAlign: layout === "from_left" ? "left" : "center", textBaseline: "middle" });
    const { width } = ctx.measureText(text);
    if (background) Object.assign(ctx, { fillStyle: background }).fillRect(-width / 2 - 3, -8, width + 6, 15);
    Object.assign(ctx, { fillStyle: fill }).fillText(text, 0, 0);
    ctx.restore();
  },
};

async function decoded(shape) {
  if (!shape.png) return shape;
  const bytes = Uint8Array.from(atob(shape.png), (letter) => letter.charCodeAt(0));
  return { ...shape, image: await createImageBitmap(new Blob([bytes], { type: "image/png" })) };
}

// Sends events with `post`. One batch travels at a time, and the newest move wins.
function relay(post, onAnswer, onLate) {
  let events = [], awaited = null, isWaiting = false, timers = [];
  function flush() {
    [awaited, isWaiting] = [Math.random(), true];
    post({ id: awaited, events });
    events = [];
    const retry = () => (events.length ? flush() : (isWaiting = false));
    timers = [setTimeout(onLate, LATE_MS), setTimeout(retry, RETRY_MS)];
  }
  function receive(answer) {
    if (answer.id !== awaited) return;
    timers.forEach(clearTimeout);
    isWaiting = false;
    const isLatest = events.length === 0;
    if (answer.busy || !isLatest) flush();
    onAnswer(answer, isLatest);
  }
  function send(event) {
    const last = events.at(-1);
    if (last?.type === event.type && last.name === event.name && /move|slide|zoom/.test(event.type)) {
      if (event.factor) event.factor *= last.factor;
      events.pop();
    }
    events.push(event);
    if (!isWaiting) flush();
  }
  return { send, receive };
}

function shortcut({ key, ctrlKey, metaKey, shiftKey }) {
  return (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey ? "Shift+" : "") + key?.toLowerCase();
}

// The page gets Escape, Shift+Enter, and the keys with Ctrl that edit nothing, such as Ctrl+S.
function isForPage(keys) {
  return /^(escape|Shift\+enter|Ctrl\+.*)$/.test(keys) && !/^Ctrl\+(Shift\+)?[acvxyz]$/.test(keys);
}

// Calls back with each new theme, told by the colour of the page's text. Returns the function that stops it.
function watchTheme(el, onTheme) {
  let known;
  function look() {
    const brightness = getComputedStyle(el).color.match(/[\d.]+/g)?.[1]; // none until `el` is in the page
    const theme = brightness > 128 ? "dark" : "light";
    if (brightness && theme !== known) onTheme((known = theme));
  }
  const [changes, arrival] = [new MutationObserver(look), new IntersectionObserver(look)];
  for (const node of [document.documentElement, document.body]) changes.observe(node, { attributes: true });
  arrival.observe(el);
  const system = Object.assign(matchMedia("(prefers-color-scheme: dark)"), { onchange: look });
  return () => {
    for (const observer of [changes, arrival]) observer.disconnect();
    system.onchange = null;
  };
}

// The page keeps the points, so that they can be taken away even when Python no longer answers.
function makeExports(parent) {
  let csv = "";
  function copy() {
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", csv);
      keepFromPage(event);
    }, { once: true, capture: true });
    document.execCommand("copy"); // navigator.clipboard is missing on a server without https
  }
  function download() {
    const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: "points.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const buttons = [["copy", "Copy points", copy], ["download", "Download", download]].map(
    ([name, textContent, onclick]) => element(parent, "button", { name, textContent, onclick, disabled: true }),
  );
  return (text) => {
    csv = text;
    const title = csv ? "The points, as CSV." : "There are no points, or too many to hold in the page.";
    for (const button of buttons) Object.assign(button, { title, disabled: !csv });
  };
}

function makeControl(parent, { name, title, value, options, slider }, send) {
  const choose = (value) => send({ type: "choose", name, value });
  if (value === null) {
    return { input: element(parent, "button", { name, textContent: title, onclick: () => choose() }) };
  }
  const row = element(parent, "div", { className: "row" });
  element(row, "span", { textContent: title });
  const range = slider && element(row, "input", { type: "range", name: `${name}_slider`, ariaLabel: title });
  if (range) range.oninput = () => send({ type: "slide", name, value: range.valueAsNumber });
  if (range) range.onchange = () => send({ type: "slid" });
  const input = element(row, options ? "select" : "input", { name, ariaLabel: title });
  for (const textContent of options ?? []) element(input, "option", { textContent });
  input.oninput = () => (input.typing = !options);
  input.onchange = () => {
    input.typing = name === "expression"; // which stays as typed, so that a mistake can be mended
    choose(options ? input.selectedIndex : input.value);
  };
  input.onkeydown = ({ key }) => {
    if (key === "Enter" && !options) input.onchange(); // in JupyterLab, Enter fires no change event
  };
  input.onblur = () => (input.typing = false);
  return { row, input, range };
}

// A control is made again only if its options change, so that it keeps the focus.
function showControls(parent, controls, send, isLive) {
  const old = parent.made ?? new Map();
  const keys = controls.map(({ name, options, slider }) => JSON.stringify([name, options, !slider]));
  for (const [key, { row, input }] of old) if (!keys.includes(key)) (row ?? input).remove();
  parent.made = new Map(keys.map((key, i) => [key, old.get(key) ?? makeControl(parent, controls[i], send)]));
  controls.forEach(({ value, options, refusals, slider, enabled, explanation }, i) => {
    const { input, range, row = input } = parent.made.get(keys[i]);
    if (parent.children[i] !== row) parent.insertBefore(row, parent.children[i]);
    row.title = explanation;
    for (const each of range ? [input, range] : [input]) each.disabled = !(enabled && isLive);
    refusals.forEach((title, index) => Object.assign(input.options[index], { title, disabled: !!title }));
    if (options) input.selectedIndex = value;
    else if (value !== null && !input.typing) input.value = value;
    if (input.type === "text") input.style.setProperty("--length", input.value.length);
    if (range && !range.matches(":active")) [range.min, range.max, range.value] = slider;
  });
}

// `host` has the present `picture()` and `panel()`, a sentence each for `busy` and `gone`, and `post(batch)`, which
// throws once Python has gone. It calls `receive` with each answer, and `paint` or `showPanel` after a change.
export function mount(el, host) {
  const root = element(el, "div", { className: "svmviz tex2jax_ignore mathjax_ignore", tabIndex: -1 });
  const [left, right] = ["left", "right"].map((className) => element(root, "div", { className }));
  const toolbar = element(left, "div", { className: "toolbar" });
  const canvas = element(left, "canvas", { tabIndex: 0, ariaLabel: "The points and the model" });
  const card = element(left, "div", { className: "card", hidden: true });
  const message = element(left, "div", { className: "message", role: "status" });
  const [settings, numbers, exports] = ["settings", "numbers", "exports"].map(
    (className) => element(right, "div", { className }),
  );
  const keepPoints = makeExports(exports);
  let isLive = true, isLate = false, isChanging = false, painting, snapshotOf;

  const link = relay(post, showAnswer, () => {
    isLate = true;
    showStatus();
  });
  const send = link.send;

  function post(batch) {
    try {
      host.post(batch);
    } catch {
      isLive = false;
      showPanel();
    }
  }

  // A control shows its new value at once, so the status of the old model goes at once too.
  function sendSetting(event) {
    send(event);
    if (event.type !== "choose") return;
    isChanging = true;
    showStatus();
  }

  function showAnswer({ hover, cursor, busy }, isLatest) {
    Object.assign(card, { textContent: hover.join("\n"), hidden: !hover.length });
    canvas.style.cursor = cursor;
    [isLive, isLate] = [true, false];
    if (!isLatest) return;
    isChanging = false;
    showPanel(); // which also takes back a value that was refused
    if (!busy && !root.querySelector("canvas.held, [type=range]:active")) sendSnapshot();
  }

  async function sendSnapshot() {
    const picture = host.picture(), shown = JSON.stringify(host.panel().settings);
    if (snapshotOf?.picture === picture && snapshotOf.shown === shown) return;
    snapshotOf = { picture, shown };
    await painting;
    if (picture === host.picture()) send({ type: "snapshot", png: canvas.toDataURL().split(",")[1] });
  }

  async function draw(picture) {
    const [width, height] = picture.size, ratio = Math.max(devicePixelRatio, 1);
    const shapes = await Promise.all(picture.shapes.map(decoded));
    if (picture !== host.picture()) return;
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    const ctx = canvas.getContext("2d");
    ctx.scale(ratio, ratio);
    for (const shape of shapes) painters[shape.kind](ctx, shape);
  }

  function paint() {
    painting = draw(host.picture());
  }

  function showStatus() {
    const panel = host.panel(), trouble = !isLive ? host.gone : isLate ? host.busy : "";
    root.classList.toggle("stalled", !!trouble);
    message.textContent = trouble || panel.message;
    message.classList.toggle("warning", !!trouble || panel.warns);
    numbers.replaceChildren();
    for (const [name, value, title] of panel.numbers) {
      const row = element(numbers, "div", { className: "row", title });
      for (const textContent of [name, value]) element(row, "span", { textContent });
    }
    const status = !isLive ? "disconnected" : isLate ? "waiting…" : isChanging ? "solving…" : "";
    if (status) numbers.lastChild.lastChild.textContent = status; // the last row is the model's status
  }

  function showPanel() {
    const panel = host.panel();
    for (const [name, colour] of Object.entries(panel.theme)) root.style.setProperty(`--${name}`, colour);
    root.style.colorScheme = panel.theme.name;
    showControls(toolbar, panel.toolbar, send, isLive);
    showControls(settings, panel.settings, sendSetting, isLive);
    showStatus();
  }

  function receive(answer) {
    if ("csv" in answer) keepPoints(answer.csv); // also from an answer to another view of the same widget
    link.receive(answer);
  }

  function at({ clientX, clientY }) {
    const { x, y, width } = canvas.getBoundingClientRect(), scale = host.picture().size[0] / width;
    return [(clientX - x) * scale, (clientY - y) * scale];
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.classList.add("held");
    send({ type: "press", at: at(event), right: event.button === 2 });
  };
  canvas.onpointermove = (event) => {
    const inwards = (offset, length) => (offset > length / 2 ? "calc(-100% - 12px)" : "12px");
    card.style.translate = `${inwards(event.offsetX, canvas.clientWidth)} ${inwards(event.offsetY, canvas.clientHeight)}`;
    Object.assign(card.style, { left: `${event.offsetX}px`, top: `${canvas.offsetTop + event.offsetY}px` });
    send({ type: "move", at: at(event) });
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    canvas.classList.remove("held");
    send({ type: "release", at: at(event) });
  };
  canvas.onpointerleave = () => send({ type: "leave" });
  canvas.onmousedown = canvas.oncontextmenu = (event) => {
    keepFromPage(event);
    canvas.focus({ preventScroll: true });
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // the wheel alone scrolls the notebook
    event.preventDefault();
    send({ type: "zoom", at: at(event), factor: 1.2 ** Math.max(-1, Math.min(1, -event.deltaY / 40)) });
  };
  root.onkeydown = (event) => {
    const keys = shortcut(event);
    if (!isForPage(keys)) event.stopPropagation(); // in a notebook, X would cut the cell
    if (!KEYS[keys] || event.target.type === "text") return;
    event.preventDefault();
    send({ type: "choose", name: KEYS[keys] });
  };
  toolbar.onclick = ({ target, detail }) => {
    if (detail && target.matches("button")) canvas.focus(); // the button may become disabled, and take no keys
  };
  const close = watchTheme(el, (value) => send({ type: "theme", value }));

  paint();
  showPanel();
  const open = () => send({ type: "open" });
  open();
  return { receive, paint, showPanel, open, close };
}

function render({ model, el }) {
  element(el, "style", { textContent: `.${model.get("_snapshot_id")} { display: none; }` });
  const view = mount(el, {
    post: (batch) => model.send(batch),
    picture: () => model.get("_picture"),
    panel: () => model.get("_panel"),
    busy: "The notebook's kernel does not answer: it is busy, or it has stopped.",
    gone: "The notebook's kernel has gone. Running the cell starts the widget afresh, so copy the points first.",
  });
  model.on("msg:custom", view.receive);
  model.on("change:_picture", view.paint);
  model.on("change:_panel", view.showPanel);
  model.on("comm_live_update", () => setTimeout(view.open, LATE_MS)); // a restart has closed the link by then
  return view.close;
}

export default { render };
