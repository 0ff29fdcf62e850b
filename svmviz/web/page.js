// Paints the shapes and controls that Python describes, and sends it the user's events. See page.py.
// `mount` works in any page. Only `render`, at the end, knows of Jupyter.

const LATE_MS = 1000; // after this long with no answer, the page says that Python is busy
const RETRY_MS = 5000; // after this long with no answer, the next events are sent anyway
const FAMILY = "system-ui, sans-serif";
const BUTTONS = ["left", "middle", "right"];
// Strokes in a box of 20 × 20, by the names of the window's icons. A button with another icon shows its title.
const ICONS = {
  "cursor-default-outline": "M6 3v12.5l3.2-2.8 2 4.6 2.2-1-2-4.5H15.5Z",
  "arrow-top-right": "M5 15 15 5M8 5h7v7",
  spray: "M4.5 9h6v8.5h-6ZM6 9V5.5h3V9M12.5 5.5h.1M15 3.5h.1M15 7.5h.1M17.5 5.5h.1",
  eraser: "M8 16.5 3.5 12 12 3.5 17.5 9 10 16.5H17M7.5 8l5.5 5.5M8 16.5h2",
  "hand-back-right-outline": "M10 2.5v15M2.5 10h15M8 4.5l2-2 2 2M8 15.5l2 2 2-2M4.5 8l-2 2 2 2M15.5 8l2 2-2 2",
  undo: "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.2 4.2 0 0 1 0 8.4H8",
  redo: "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.2 4.2 0 0 0 0 8.4h4",
  "fit-to-screen-outline": "M3 7.5V4h4M13 4h4v3.5M17 12.5V16h-4M7 16H3v-3.5M7.5 8h5v4h-5Z",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  plus: "M10 5v10M5 10h10",
  play: "M6.5 4.5v11l9-5.5Z",
  pause: "M7 4.5v11M13 4.5v11",
  "skip-backward": "M3.5 5v10M10.5 5v10L5 10ZM17 5v10l-5.5-5Z",
  "skip-forward": "M16.5 5v10M9.5 5v10l5.5-5ZM3 5v10l5.5-5Z",
  "step-backward": "M15 4.5v11M12 4.5v11L4.5 10Z",
  "step-forward": "M5 4.5v11M8 4.5v11l7.5-5.5Z",
  "theme-light-dark": "M16.5 12A7 7 0 1 1 8 3.5a6 6 0 0 0 8.5 8.5Z",
};

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function keepFromPage(event) {
  event.preventDefault();
  event.stopPropagation();
}

// ---- Painting

function bytesOf(base64) {
  const text = atob(base64),
    bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// With no `lengths`, each two points are a segment.
function pathOf({ points, lengths }) {
  const xy = new Float32Array(bytesOf(points).buffer),
    path = new Path2D();
  let i = 0;
  for (const length of lengths ?? Array(xy.length / 4).fill(2)) {
    for (let j = 0; j < length; j++, i += 2) j ? path.lineTo(xy[i], xy[i + 1]) : path.moveTo(xy[i], xy[i + 1]);
  }
  return path;
}

function useFont(ctx, size, bold) {
  ctx.font = `${bold ? "bold " : ""}${size}px ${FAMILY}`;
  return Object.assign(ctx, { fontKerning: "none", textRendering: "geometricPrecision" });
}

function trace(ctx, path, { fill, stroke }) {
  if (fill) ctx.fill(path, "evenodd");
  if (stroke) ctx.stroke(path);
}

const painters = {
  clipped(ctx, shape) {
    const path = shape.box ? new Path2D() : pathOf(shape);
    if (shape.box) path.rect(...shape.box);
    ctx.clip(path, "evenodd");
    paintShapes(ctx, shape.shapes);
  },
  lines: (ctx, shape) => trace(ctx, pathOf(shape), shape),
  cells(ctx, { points, colours, opacity }) {
    const xy = new Float32Array(bytesOf(points).buffer),
      argb = new Uint32Array(bytesOf(colours).buffer);
    const stride = xy.length / argb.length;
    argb.forEach((colour, cell) => {
      ctx.beginPath();
      for (let i = cell * stride; i < (cell + 1) * stride; i += 2) ctx.lineTo(xy[i], xy[i + 1]);
      ctx.fillStyle = ctx.strokeStyle = `#${(colour & 0xffffff).toString(16).padStart(6, "0")}`;
      ctx.fill();
      if (opacity === 1) ctx.stroke(); // over the seams
    });
  },
  boxes(ctx, shape) {
    const path = new Path2D();
    for (const box of shape.boxes) path.roundRect(...box, shape.radius ?? 0);
    shape.fill ? ctx.fill(path) : ctx.stroke(path);
  },
  marks(ctx, shape) {
    const xy = new Float32Array(bytesOf(shape.points).buffer),
      path = new Path2D(shape.path);
    for (let i = 0, x = 0, y = 0; i < xy.length; i += 2) {
      if (Number.isNaN(xy[i] + xy[i + 1])) continue;
      ctx.translate(xy[i] - x, xy[i + 1] - y);
      [x, y] = [xy[i], xy[i + 1]];
      trace(ctx, path, shape);
    }
  },
  image(ctx, shape) {
    Object.assign(ctx, { imageSmoothingEnabled: shape.smooth }).drawImage(images.get(shape), ...shape.box);
  },
  text(ctx, { text, at, fill, size, bold, anchor, vertical, background }) {
    ctx.translate(...at);
    if (vertical) ctx.rotate(-Math.PI / 2);
    const {
      width,
      fontBoundingBoxAscent: up,
      fontBoundingBoxDescent: down,
    } = useFont(ctx, size, bold).measureText(text);
    const left = -anchor * width,
      height = up + down;
    if (background) {
      const box = new Path2D();
      box.roundRect(left - 3, -height / 2, width + 6, height, 4);
      Object.assign(ctx, { fillStyle: background, globalAlpha: 0.92 }).fill(box);
    }
    Object.assign(ctx, { fillStyle: fill, globalAlpha: 1 }).fillText(text, left, up - height / 2);
  },
  formula(ctx, { path, at, scale, fill }) {
    ctx.transform(scale, 0, 0, scale, ...at);
    const outline = new Path2D(path);
    ctx.fill(outline);
    Object.assign(ctx, { strokeStyle: fill, lineWidth: 0.15 / scale }).stroke(outline); // or hairlines fade
  },
};

function paintShapes(ctx, shapes) {
  for (const shape of shapes) {
    const { fill, stroke, width = 1, dashes = [], cap = "butt", opacity = 1 } = shape;
    ctx.save();
    Object.assign(ctx, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, globalAlpha: opacity });
    Object.assign(ctx, { lineCap: cap, lineJoin: "round" }).setLineDash(dashes);
    painters[shape.kind](ctx, shape);
    ctx.restore();
  }
}

const leavesOf = (shapes) => shapes.flatMap((shape) => (shape.shapes ? leavesOf(shape.shapes) : shape));
const images = new WeakMap(); // by their shapes

async function decodeImage(shape) {
  const stream = new Response(bytesOf(shape.argb)).body.pipeThrough(new DecompressionStream("deflate"));
  const pixels = new Uint32Array(await new Response(stream).arrayBuffer());
  pixels.forEach(
    (argb, i) => (pixels[i] = 0xff000000 | ((argb & 0xff) << 16) | (argb & 0xff00) | ((argb >> 16) & 0xff)),
  );
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), shape.columns);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  images.set(shape, canvas);
}

function paintOn(canvas, [width, height], ratio, background, shapes) {
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const ctx = canvas.getContext("2d");
  ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  Object.assign(ctx, { fillStyle: background }).fillRect(0, 0, width + 1, height + 1);
  paintShapes(ctx, shapes);
}

// Python lays text out with the widths of its characters. Returns the function that measures any new ones.
function measureFont(send) {
  const ctx = new OffscreenCanvas(1, 1).getContext("2d"),
    widths = {},
    SIZE = 13;
  const measure = (text, bold) => useFont(ctx, SIZE, bold).measureText(text);
  function learn(text) {
    const letters = [...new Set(text)].filter((letter) => !widths[letter]);
    if (!letters.length) return;
    for (const letter of letters) widths[letter] = [false, true].map((bold) => measure(letter, bold).width / SIZE);
    const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = useFont(ctx, 100).measureText("x");
    send({ type: "font", widths, ascent: up / 100, height: (up + down) / 100 });
  }
  learn(String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i)) + "\u00a0−–—‖·×½²₁₂…“”’≤≥≈∞αβγεηλνξσφΣ");
  return learn;
}

// ---- Events

// Sends events with `post`, once `start` is called. One batch travels at a time, and the newest move wins.
function relay(post, onAnswer, onLate) {
  let events = [],
    awaited = null,
    isWaiting = true,
    timers = [];
  function flush() {
    timers.forEach(clearTimeout);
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
    if (!isLatest || answer.pause === 0) flush();
    else if (answer.pause !== null) timers = [setTimeout(flush, 1000 * answer.pause + 1)];
    onAnswer(answer, isLatest);
  }
  function send(event) {
    const last = events.at(-1);
    const isSame = ["type", "name", "screen"].every((key) => last?.[key] === event[key]);
    if (isSame && /^(move|slide|wheel|pinch|resize|font)$/.test(event.type)) {
      if ("notches" in event) event.notches += last.notches;
      if (event.by) event.by = event.by.map((pixels, axis) => pixels + last.by[axis]);
      events.pop();
    }
    events.push(event);
    if (!isWaiting) flush();
  }
  return { send, receive, start: flush, isIdle: () => !isWaiting, stop: () => timers.forEach(clearTimeout) };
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

// A canvas that fills `frame`. Until Python has painted for a new size, the old picture is scaled to fit.
function makeScreen(frame, name, label, page) {
  const canvas = element(frame, "canvas", { className: name, tabIndex: 0, role: "application", ariaLabel: label });
  const words = element(frame, "div", { className: "words", ariaLive: name === "lesson" ? "polite" : "off" });
  const send = (event) => page.send({ screen: name, ...event }),
    touches = new Map();
  let size = [1, 1],
    button = null,
    painting = Promise.resolve(),
    isQueued = false;

  function at({ clientX, clientY }) {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const scale = Math.max(size[0] / width, size[1] / height);
    return [(clientX - x - width / 2) * scale + size[0] / 2, (clientY - y - height / 2) * scale + size[1] / 2];
  }
  function pointer(event) {
    const extend = event.shiftKey || event.ctrlKey || event.metaKey;
    return { at: at(event), button, extend, is_finger: event.pointerType === "touch" };
  }

  function spread() {
    const [one, other] = touches.values();
    return { at: one.map((x, axis) => (x + other[axis]) / 2), span: Math.hypot(one[0] - other[0], one[1] - other[1]) };
  }
  function letGo(event) {
    if (button) send(event);
    button = null;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    touches.set(event.pointerId, at(event));
    if (touches.size > 1) return letGo({ type: "cancel" });
    button = page.isSpaceDown ? "middle" : (BUTTONS[event.button] ?? "left");
    send({ type: "press", ...pointer(event) });
  };
  canvas.onpointermove = (event) => {
    const before = touches.size === 2 && spread();
    if (touches.has(event.pointerId)) touches.set(event.pointerId, at(event));
    if (before && name === "plane") {
      const { at, span } = spread(),
        by = at.map((x, axis) => x - before.at[axis]);
      send({ type: "pinch", at, by, notches: Math.log((span + 1) / (before.span + 1)) / Math.log(1.2) });
    } else if (button || !touches.size) send({ type: "move", ...pointer(event) });
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    touches.delete(event.pointerId);
    letGo(event.type === "pointerup" ? { type: "release", ...pointer(event) } : { type: "cancel" });
  };
  canvas.onpointerleave = () => send({ type: "leave" });
  canvas.onmousedown = canvas.oncontextmenu = (event) => {
    keepFromPage(event);
    canvas.focus({ preventScroll: true, focusVisible: false });
  };
  canvas.onwheel = (event) => {
    const isChosen = name !== "plane" && canvas.matches(":focus");
    if (!(event.ctrlKey || event.metaKey || isChosen || page.ownsWheel())) return; // it scrolls the page
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
    send({ type: "wheel", at: at(event), notches: Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 40 : 100))) });
  };
  new ResizeObserver(
    ([
      {
        contentRect: { width, height },
      },
    ]) => {
      if (width && height) send({ type: "resize", size: [width, height] });
    },
  ).observe(frame);

  async function draw() {
    isQueued = false;
    const { [name]: picture, [`${name}_overlay`]: overlay = [], theme } = page.state;
    if (!picture) return;
    const leaves = leavesOf([...picture.shapes, ...overlay]);
    await Promise.all(leaves.filter((shape) => shape.argb && !images.has(shape)).map(decodeImage));
    paintOn(canvas, (size = picture.size), Math.max(devicePixelRatio, 1), theme.background, [
      ...picture.shapes,
      ...overlay,
    ]);
    page.learnFont(leaves.map((shape) => (shape.kind === "text" ? shape.text : "")).join(""));
    const text = button ? words.textContent : leaves.flatMap((shape) => shape.text ?? []).join(" ");
    if (text !== words.textContent) words.textContent = text;
    canvas.dispatchEvent(new CustomEvent("painted", { bubbles: true, detail: { name, picture } }));
  }

  return {
    canvas,
    isHeld: () => button !== null,
    painted: () => painting,
    paint() {
      if (!isQueued) painting = painting.then(draw).catch(console.error);
      isQueued = true;
    },
    // Without what follows the pointer.
    picture(ratio) {
      const { size, shapes } = page.state[name],
        copy = document.createElement("canvas");
      paintOn(copy, size, ratio, page.state.theme.background, shapes);
      return copy;
    },
  };
}

// ---- Controls

function addPicture(parent, path, attributes) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = parent.appendChild(make("svg"));
  for (const [name, value] of Object.entries({ "aria-hidden": true, ...attributes })) svg.setAttribute(name, value);
  svg.appendChild(make("path")).setAttribute("d", path);
}

function label(button, { title, icon, mark, keys }) {
  const look = JSON.stringify([title, icon, mark, keys]);
  if (button.look === look) return;
  Object.assign(button, { look, ariaLabel: title }).replaceChildren();
  const hasIcon = icon in ICONS && !button.closest(".menu");
  if (mark) addPicture(button, mark[0], { class: "mark", viewBox: "-8 -8 16 16", fill: mark[1] });
  if (hasIcon) addPicture(button, ICONS[icon], { class: "icon", viewBox: "0 0 20 20" });
  else element(button, "span", { textContent: title });
  if (keys && button.closest(".menu")) element(button, "kbd", { textContent: keys });
}

function makeRange(field, name, title, send) {
  const range = element(field, "input", { type: "range", name, ariaLabel: title });
  range.oninput = () => send({ type: "slide", value: range.valueAsNumber });
  range.onchange = range.onpointerup = () => send({ type: "slid" });
  range.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    range.valueAsNumber += step * range.stride;
    range.oninput();
    range.onchange();
  };
  return ({ min, max, value, stride }) => {
    if (!range.matches(":active")) Object.assign(range, { min, max, value, stride });
  };
}

// What is being typed is not overwritten.
function makeBox(field, { name, title, each_key }, operate) {
  const box = element(field, "input", {
    type: "text",
    name,
    ariaLabel: title,
    spellcheck: false,
    autocapitalize: "off",
  });
  let isTyping = false;
  function enter() {
    if (isTyping && !each_key) operate(box.value);
    isTyping = false;
  }
  box.oninput = () => {
    isTyping = true;
    if (each_key) operate(box.value);
  };
  box.onblur = enter;
  box.addEventListener("keydown", ({ key }) => key === "Enter" && enter());
  return Object.assign(
    (value) => {
      if (!isTyping && box.value !== value) box.value = value;
      box.style.setProperty("--length", box.value.length);
    },
    { box },
  );
}

function placeMenu(menu, left, top) {
  menu.style.left = `${Math.max(4, Math.min(left, document.documentElement.clientWidth - menu.offsetWidth - 4))}px`;
  menu.style.top = `${Math.max(4, Math.min(top, innerHeight - menu.offsetHeight - 4))}px`;
}

function makeMenu(parent) {
  const menu = element(parent, "div", { className: "menu", popover: "auto" });
  menu.onclick = ({ target }) => {
    if (target.closest("button") && !target.closest(".stays")) menu.hidePopover();
  };
  parent.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !menu.matches(":popover-open") || event.target.matches("select, [type=range]")) return;
    keepFromPage(event);
    const items = [...menu.querySelectorAll(":is(button, input, select):enabled")];
    items.at((Math.max(items.indexOf(event.target), step > 0 ? -1 : 0) + step) % items.length)?.focus();
  });
  return menu;
}

// Each makes a control's elements, and returns the function that shows its present state.
const fields = {
  Button(field, { name }, { operate }) {
    const button = element(field, "button", { name, onclick: () => operate() });
    return (control) => label(button, control);
  },
  BrowserButton(field, { name, action, source, title }, { page }) {
    const button = element(field, "button", { name });
    field.classList.toggle("stays", action === "copy");
    button.onclick = () => {
      page.actions[action](source);
      if (action !== "copy") return;
      label(button, { title: "Copied" });
      setTimeout(() => label(button, { title }), 1500);
    };
    label(button, { title });
    return () => {};
  },
  Menu(field, { name }, { page, panel }) {
    const button = element(field, "button", { name, ariaHasPopup: "true" }),
      menu = makeMenu(field);
    button.popoverTargetElement = menu;
    menu.ontoggle = () => {
      const { left, bottom } = button.getBoundingClientRect();
      placeMenu(menu, left, bottom + 2);
      menu.classList.toggle("placed", menu.matches(":popover-open"));
    };
    return (control) => {
      label(button, control);
      showControls(menu, control.controls, panel, page);
    };
  },
  Check(field, { name }, { operate }) {
    const row = element(field, "label"),
      box = element(row, "input", { type: "checkbox", name });
    const text = element(row, "span");
    box.onchange = () => operate(box.checked);
    return ({ title, value }) => ([text.textContent, box.checked] = [title, value]);
  },
  Choice(field, { name, title }, { operate }) {
    const list = element(field, "select", { name, ariaLabel: title, onchange: () => operate(list.value) });
    return ({ options, value }) => {
      list.length = options.length;
      options.forEach(({ value, title, explanation, refusal }, index) => {
        const option = list.options[index];
        if (option.text !== title) option.text = title;
        Object.assign(option, { value, title: refusal || explanation, disabled: !!refusal });
      });
      if (list.value !== value) list.value = value;
    };
  },
  Tabs(field, { name, title }, { operate }) {
    const row = element(field, "div", { className: "tabs", role: "group", ariaLabel: title });
    return ({ options, value }) => {
      while (row.children.length > options.length) row.lastChild.remove();
      options.forEach((option, index) => {
        const button = row.children[index] ?? element(row, "button");
        Object.assign(button, { name: `${name}_${option.value}`, ariaPressed: option.value === value });
        Object.assign(button, { title: option.refusal || option.explanation, onclick: () => operate(option.value) });
        button.disabled ||= !!option.refusal;
        label(button, option);
      });
    };
  },
  Slider(field, { name, title }, { send }) {
    const show = makeRange(field, name, title, send);
    return ({ slider }) => show(slider);
  },
  Number(field, control, { send, operate }) {
    const showSlider = control.slider && makeRange(field, `${control.name}_slider`, `${control.title} slider`, send);
    const showText = makeBox(field, control, operate);
    return ({ value, slider }) => {
      showText(value);
      if (slider) showSlider(slider);
    };
  },
  TextBox(field, control, { send, operate }) {
    const showText = makeBox(field, control, operate),
      { box } = showText;
    box.addEventListener("keydown", ({ key }) => key === "Enter" && send({ type: "submit" }));
    let selected = "";
    return ({ value, placeholder, width, selection }) => {
      showText(value);
      Object.assign(box, { placeholder, size: width });
      if (selection && `${selection}` !== selected) {
        box.focus();
        box.setSelectionRange(...selection);
      }
      selected = `${selection}`;
    };
  },
  TableRow(field, { name, title, tone, remove }, { operate }) {
    const heading = element(field, "span", { className: tone, textContent: title }),
      row = element(field, "div", { className: tone });
    const button = element(field, "button", { name: `remove_${name}`, textContent: "×", onclick: () => operate() });
    Object.assign(button, { ariaLabel: `Remove ${title}` }).style.visibility = remove ? "" : "hidden";
    return ({ cells, colour }) => {
      heading.style.color = colour;
      row.replaceChildren();
      for (const textContent of Object.values(cells)) element(row, "span", { textContent });
    };
  },
  Note(field, { name }) {
    const note = element(field, "span");
    note.dataset.name = name;
    return ({ title, tone, marked }) => {
      const look = JSON.stringify([title, marked]);
      note.className = marked ? "code" : tone;
      if (note.look === look) return;
      const [start, end] = marked ?? [],
        letters = [...title];
      Object.assign(note, { look, textContent: letters.slice(0, start).join("") });
      if (marked)
        element(note, "mark", { textContent: letters.slice(start, end).join("") }).after(letters.slice(end).join(""));
    };
  },
};

function makeField(parent, control, panel, page) {
  const lineBreak = element(parent, "i"),
    field = element(parent, "div", { className: `field ${control.kind}` });
  const hasTitle = control.labelled && /^(Choice|Tabs|Slider|Number|TextBox)$/.test(control.kind);
  const title = hasTitle && element(field, "span", { className: control.bold ? "title heading" : "title" });
  const send = (event) => page.send({ panel, name: control.name, ...event });
  const show = fields[control.kind](field, control, {
    page,
    panel,
    send,
    operate: (value) => send({ type: "operate", value }),
  });
  function update(control) {
    lineBreak.hidden = !control.new_line;
    field.title = control.explanation;
    for (const name of ["grows", "new_line", "bold"]) field.classList.toggle(name, !!control[name]);
    if (title) title.textContent = control.title;
    const isUsable = control.enabled && (page.isLive || control.kind === "BrowserButton");
    const inputs = () => field.querySelectorAll(control.kind === "Menu" ? ":scope > button" : "button, input, select");
    for (const input of inputs()) input.disabled = !isUsable;
    show(control);
    if (!isUsable) for (const input of inputs()) input.disabled = true;
  }
  return { nodes: [lineBreak, field], update };
}

// A control keeps its elements, and so the focus, for as long as it keeps its name.
function showControls(parent, controls, panel, page) {
  const old = parent.made ?? new Map();
  const keys = controls.map(({ name, kind, slider, labelled }) => `${name} ${kind} ${!slider} ${labelled}`);
  for (const [key, { nodes }] of old) if (!keys.includes(key)) nodes.forEach((node) => node.remove());
  parent.made = new Map(keys.map((key, i) => [key, old.get(key) ?? makeField(parent, controls[i], panel, page)]));
  [...parent.made.values()]
    .flatMap(({ nodes }) => nodes)
    .forEach((node, i) => {
      if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i]);
    });
  controls.forEach((control, i) => parent.made.get(keys[i]).update(control));
}

// ---- The page

function copy(text) {
  document.addEventListener(
    "copy",
    (event) => {
      event.clipboardData.setData("text/plain", text);
      keepFromPage(event);
    },
    { once: true, capture: true },
  );
  document.execCommand("copy"); // navigator.clipboard is missing on a server without https
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A notebook gets Escape, Shift+Enter, and the keys with Ctrl that edit nothing, such as Ctrl+S.
function isForNotebook({ key, ctrl, shift }) {
  return key === "Escape" || (shift && key === "Enter") || (ctrl && !/^[acvxyz]$/.test(key));
}

// Other keys are left to the element that has the focus, or to the browser.
function isForPython({ target, altKey }, key, ctrl) {
  if (target.type === "text" || (altKey && !"[]p".includes(key))) return false;
  if (ctrl) return /^[ayz]$/.test(key);
  if (target.matches("canvas") && /^( |Enter|Home|End|Escape|Arrow.*)$/.test(key)) return true;
  return !target.matches("select") && /^(\S|Delete|Backspace)$/.test(key);
}

// `host` has the first `state`, a sentence each for `busy` and `gone`, and `post(batch)`, which throws once Python
// has gone. It calls `open` when Python is there, and `receive` with each answer. It may also have `ownsWheel()`,
// more `actions`, and `keepsSnapshots`.
export function mount(el, host) {
  const root = element(el, "div", { className: "svmviz tex2jax_ignore mathjax_ignore", tabIndex: -1 });
  const panels = {},
    screens = {};
  const link = relay(post, showAnswer, () => {
    isLate = true;
    showStatus();
  });
  const page = {
    state: { ...host.state },
    isLive: false,
    send,
    ownsWheel: host.ownsWheel ?? (() => false),
    learnFont: measureFont(link.send),
    actions: {
      copy(source) {
        copy(page.state[source]);
        copiedEarly = root.ariaBusy === "true" ? source : null;
      },
      download: (source) => download("points.csv", new Blob(["\ufeff", page.state[source]], { type: "text/csv" })),
      picture: (source) => screens[source].picture(3).toBlob((blob) => download("svmviz.png", blob)),
      ...host.actions,
    },
  };
  const requests = {
    copy,
    save: ({ name, text }) => download(name, new Blob([text])),
    context_menu([x, y]) {
      const { left, top } = screens.plane.canvas.getBoundingClientRect();
      panels.context_menu.showPopover();
      panels.context_menu.classList.add("placed");
      placeMenu(panels.context_menu, left + x, top + y);
    },
  };
  let hasOpened = false,
    isLate = false,
    isOperated = false,
    isChanging = false,
    copiedEarly = null, // the part of the state that was copied while Python was busy; it is copied again as it changes
    snapshotOf;

  const box = (parent, className) => element(parent, "div", { className });
  function addPanels(parent, ...names) {
    for (const name of names) panels[name] = box(parent, `panel ${name}`);
  }
  function addScreen(parent, name, title) {
    screens[name] = makeScreen(box(parent, "frame"), name, title, page);
  }
  addPanels(root, "header", "toolbar", "question");
  const body = box(root, "body"),
    [plane, view, side] = ["plane", "view", "side"].map((name) => box(body, name));
  const [lesson, model] = [box(side, "lesson"), box(side, "model")];
  addScreen(plane, "plane", "The points and the model");
  addPanels(plane, "banner");
  panels.banner.role = "status";
  panels.context_menu = makeMenu(plane);
  addPanels(view, "view_title", "view_tabs", "view_controls");
  addScreen(view, "view", "The open view");
  addPanels(lesson, "lesson_title", "lesson_navigation");
  addScreen(lesson, "lesson", "The step of the lesson");
  addPanels(lesson, "lesson_controls");
  addPanels(model, "settings", "machine");
  const numbers = box(model, "numbers");
  addPanels(model, "remarks", "comparisons", "exports");
  const message = element(root, "div", { className: "message", role: "status" });

  function post(batch) {
    try {
      host.post(batch);
    } catch {
      page.isLive = false;
      show(page.state);
    }
  }

  // A control shows its new value at once, so the status of the old model goes at once too.
  function send(event) {
    root.ariaBusy = true;
    if (!/^(move|leave|resize)$/.test(event.type)) copiedEarly = null;
    link.send(event);
    if (event.type !== "operate") return;
    [isOperated, isChanging] = [true, isChanging || event.panel === "settings"];
    showStatus();
  }

  function showStatus() {
    const isGone = hasOpened && !page.isLive,
      trouble = isGone ? host.gone : isLate ? host.busy : "";
    const status = isGone ? "disconnected" : isLate ? "waiting…" : isChanging ? "solving…" : "";
    root.classList.toggle("stalled", !!trouble);
    message.textContent = trouble || (page.state.hint ?? "");
    const { numbers: rows = [], penalty_share: share = null } = page.state;
    numbers.style.setProperty("--share", share === null ? "" : `${100 * share}%`);
    while (numbers.children.length > rows.length) numbers.lastChild.remove();
    rows.forEach(([key, name, value, title], index) => {
      const row = numbers.children[index] ?? element(numbers, "div", { className: "row" });
      Object.assign(row, { title }).dataset.name = key;
      [name, (key === "status" && status) || value].forEach((text, column) => {
        const cell = row.children[column] ?? element(row, "span");
        if (cell.textContent !== text) cell.textContent = text;
      });
    });
  }

  function show(changes) {
    const state = Object.assign(page.state, changes);
    if (changes.theme) {
      for (const [name, colour] of Object.entries(state.theme)) root.style.setProperty(`--${name}`, colour);
      root.style.setProperty("--chosen", state.theme.classes[0]);
      root.style.colorScheme = state.theme.name;
    }
    for (const name in panels) if (name in changes) showControls(panels[name], state[name], name, page);
    root.classList.toggle("with-view", !!state.view_title?.length);
    if (changes.view_title?.length && isOperated && !root.matches(".with-step"))
      view.scrollIntoView({ block: "nearest" });
    root.classList.toggle("with-lesson", !!state.lesson_navigation?.length);
    root.classList.toggle("with-step", !!state.lesson_controls?.length);
    for (const [name, screen] of Object.entries(screens)) {
      if (name in changes || `${name}_overlay` in changes) screen.paint();
      screen.canvas.style.cursor = state.cursors?.[name];
    }
    showStatus();
  }

  function showAnswer(answer, isLatest) {
    isLate = false;
    if (isLatest && isOperated) {
      isChanging = isOperated = false;
      show(Object.fromEntries(Object.entries(page.state).filter(([name]) => name in panels))); // takes back a refused value
    }
    showStatus();
    for (const [name, value] of Object.entries(answer.requests)) requests[name](value);
    if (copiedEarly && answer.changes[copiedEarly]) copy(answer.changes[copiedEarly]);
    if (!isLatest || answer.busy) return;
    copiedEarly = null;
    Promise.all(Object.values(screens).map((screen) => screen.painted())).then(() => {
      if (!link.isIdle()) return;
      root.ariaBusy = false;
      if (host.keepsSnapshots && !screens.plane.isHeld() && !root.querySelector("[type=range]:active")) sendSnapshot();
    });
  }

  function sendSnapshot() {
    const { plane, settings } = page.state;
    if (snapshotOf?.plane === plane && snapshotOf.settings === settings) return;
    snapshotOf = { plane, settings };
    link.send({ type: "snapshot", png: screens.plane.picture(devicePixelRatio).toDataURL().split(",")[1] });
  }

  // It also takes the changes in an answer to another display of the same widget.
  function receive(answer) {
    const wasLive = page.isLive;
    page.isLive = true;
    if (answer.busy) root.ariaBusy = true;
    show(wasLive ? answer.changes : { ...page.state, ...answer.changes });
    link.receive(answer);
  }

  root.onkeydown = (event) => {
    if (event.key === undefined) return;
    const { target, shiftKey: shift } = event,
      ctrl = event.ctrlKey || event.metaKey;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!isForNotebook({ key, ctrl, shift })) event.stopPropagation(); // there, X would cut the cell
    const screen = Object.keys(screens).find((name) => screens[name].canvas === target);
    if (screen === "plane" && key === " ") page.isSpaceDown = true;
    const isForLesson = root.matches(".with-lesson") && (ctrl ? key === "Enter" : /^Page/.test(key));
    const plays = ctrl && key === "r" && root.querySelector("[name=watch_play]"); // and otherwise it reloads
    if (!isForLesson && !plays && !isForPython(event, key, ctrl)) return;
    if (key !== "Escape") event.preventDefault();
    send({ type: "key", screen, key, shift, ctrl, alt: event.altKey });
  };
  for (const type of ["keyup", "focusout"]) root.addEventListener(type, () => (page.isSpaceDown = false));
  panels.toolbar.onclick = ({ target, detail }) => {
    // The button may become disabled, and then take no keys.
    if (detail && target.closest("button:not([aria-haspopup])")) screens.plane.canvas.focus({ preventScroll: true });
  };
  const stopWatching = watchTheme(el, (value) => send({ type: "theme", value }));

  function open(event = {}) {
    page.isLive ||= !hasOpened;
    link.send({ type: "open", ...event });
    if (!hasOpened) link.start();
    hasOpened = true;
    show(page.state);
  }

  function close() {
    stopWatching();
    link.stop();
  }

  root.ariaBusy = true;
  show(page.state);
  return { root, show, open, send, receive, close };
}

function render({ model, el }) {
  element(el, "style", { textContent: `.${model.get("_snapshot_id")} { display: none; }` });
  const view = mount(el, {
    state: model.get("_state"),
    post: (batch) => model.send(batch),
    keepsSnapshots: true,
    busy: "The notebook's kernel does not answer: it is busy, or it has stopped.",
    gone: "The notebook's kernel has gone. Running the cell starts the widget afresh, so copy the points first.",
  });
  model.on("msg:custom", view.receive);
  model.on("comm_live_update", () => setTimeout(view.open, LATE_MS)); // a restart has closed the link by then
  view.open();
  return view.close;
}

export default { render };
