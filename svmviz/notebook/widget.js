// Paints the shapes and controls that Python describes, and sends it the user's events. See live_widget.py.

const RETRY_MS = 5000; // after this long with no answer, the next events are sent anyway
const KEYS = { Delete: "delete", Backspace: "delete", "Ctrl+z": "undo", "Ctrl+y": "redo", "Ctrl+Z": "redo" };

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function keepFromNotebook(event) {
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

// Returns the function that sends an event. One batch travels at a time, and the newest move wins.
function connect(model, onAnswer) {
  let events = [], awaited = null, isWaiting = false, retry;
  function flush() {
    [awaited, isWaiting] = [Math.random(), true];
    model.send({ id: awaited, events });
    events = [];
    retry = setTimeout(() => (events.length ? flush() : (isWaiting = false)), RETRY_MS);
  }
  model.on("msg:custom", (answer) => {
    if (answer.id !== awaited) return;
    clearTimeout(retry);
    isWaiting = false;
    onAnswer(answer, events.length === 0);
    if (answer.busy || events.length) flush();
  });
  return (event) => {
    const last = events.at(-1);
    if (last?.type === event.type && last.name === event.name && /move|slide|zoom/.test(event.type)) {
      if (event.factor) event.factor *= last.factor;
      events.pop();
    }
    events.push(event);
    if (!isWaiting) flush();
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
function showControls(parent, controls, send) {
  const old = parent.made ?? new Map();
  const keys = controls.map(({ name, options, slider }) => JSON.stringify([name, options, !slider]));
  for (const [key, { row, input }] of old) if (!keys.includes(key)) (row ?? input).remove();
  parent.made = new Map(keys.map((key, i) => [key, old.get(key) ?? makeControl(parent, controls[i], send)]));
  controls.forEach(({ value, options, refusals, slider, enabled, explanation }, i) => {
    const { input, range, row = input } = parent.made.get(keys[i]);
    if (parent.children[i] !== row) parent.insertBefore(row, parent.children[i]);
    row.title = explanation;
    input.disabled = !enabled;
    refusals.forEach((title, index) => Object.assign(input.options[index], { title, disabled: !!title }));
    if (options) input.selectedIndex = value;
    else if (value !== null && !input.typing) input.value = value;
    if (range && !range.matches(":active")) [range.min, range.max, range.value] = slider;
  });
}

function render({ model, el }) {
  const root = element(el, "div", { className: "svmviz tex2jax_ignore mathjax_ignore" });
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
  const [left, right] = ["left", "right"].map((className) => element(root, "div", { className }));
  const toolbar = element(left, "div", { className: "toolbar" });
  const canvas = element(left, "canvas", { tabIndex: 0, ariaLabel: "The points and the model" });
  const card = element(left, "div", { className: "card", hidden: true });
  const message = element(left, "div", { className: "message", role: "status" });
  const [settings, numbers] = ["settings", "numbers"].map((className) => element(right, "div", { className }));

  const send = connect(model, ({ hover, cursor }, isLatest) => {
    Object.assign(card, { textContent: hover.join("\n"), hidden: !hover.length });
    canvas.style.cursor = cursor;
    if (isLatest) showPanel(); // which also takes back a value that was refused
  });

  async function paint() {
    const picture = model.get("_picture"), [width, height] = picture.size, ratio = Math.max(devicePixelRatio, 1);
    const shapes = await Promise.all(picture.shapes.map(decoded));
    if (picture !== model.get("_picture")) return;
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    const ctx = canvas.getContext("2d");
    ctx.scale(ratio, ratio);
    for (const shape of shapes) painters[shape.kind](ctx, shape);
  }

  function showPanel() {
    const panel = model.get("_panel");
    for (const [name, colour] of Object.entries(panel.theme)) root.style.setProperty(`--${name}`, colour);
    root.style.colorScheme = panel.theme.name;
    showControls(toolbar, panel.toolbar, send);
    showControls(settings, panel.settings, send);
    Object.assign(message, { textContent: panel.message }).classList.toggle("warning", panel.warns);
    numbers.replaceChildren();
    for (const [name, value, title] of panel.numbers) {
      const row = element(numbers, "div", { className: "row", title });
      for (const textContent of [name, value]) element(row, "span", { textContent });
    }
  }

  function sendTheme() {
    const brightness = getComputedStyle(el).color.match(/[\d.]+/g)?.[1]; // of the page's text
    send({ type: "theme", value: brightness > 128 ? "dark" : "light" });
  }

  function at({ clientX, clientY }) {
    const { x, y, width } = canvas.getBoundingClientRect(), scale = model.get("_picture").size[0] / width;
    return [(clientX - x) * scale, (clientY - y) * scale];
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    send({ type: "press", at: at(event), right: event.button === 2 });
  };
  canvas.onpointermove = (event) => {
    const inwards = (offset, length) => (offset > length / 2 ? "calc(-100% - 12px)" : "12px");
    card.style.translate = `${inwards(event.offsetX, canvas.clientWidth)} ${inwards(event.offsetY, canvas.clientHeight)}`;
    Object.assign(card.style, { left: `${event.offsetX}px`, top: `${canvas.offsetTop + event.offsetY}px` });
    send({ type: "move", at: at(event) });
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => send({ type: "release", at: at(event) });
  canvas.onpointerleave = () => send({ type: "leave" });
  canvas.onmousedown = canvas.oncontextmenu = (event) => {
    keepFromNotebook(event);
    canvas.focus({ preventScroll: true });
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // the wheel alone scrolls the notebook
    event.preventDefault();
    send({ type: "zoom", at: at(event), factor: 1.2 ** Math.max(-1, Math.min(1, -event.deltaY / 40)) });
  };
  root.onkeydown = (event) => {
    const name = KEYS[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key];
    if (!name || event.target.type === "text") return;
    keepFromNotebook(event);
    send({ type: "choose", name });
  };
  toolbar.onclick = ({ target, detail }) => {
    if (detail && target.matches("button")) canvas.focus(); // the button may become disabled, and take no keys
  };
  root.onpointerenter = sendTheme;

  model.on("change:_picture", paint);
  model.on("change:_panel", showPanel);
  paint();
  showPanel();
  setTimeout(sendTheme, 50); // by then the view is in the page
}

export default { render };
