// The site around the page: it starts the worker, shows a still picture meanwhile, and keeps the address.
import { mount } from "./page.js";

const { files, lock, stills, maxFileBytes } = JSON.parse(document.getElementById("site").textContent);
const [main, loading] = ["main", "#loading"].map((selector) => document.querySelector(selector));
const isFramed = window !== top;

// A frame's address is reset when its page is reloaded, so only a whole page follows the work with its own.
const workKey = () => `svmviz ${location.pathname}${location.hash}`;
let fragment = location.hash.slice(1),
  isLive = false;

// A browser may refuse storage to a frame, or have no room.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function place() {
  fragment = location.hash.slice(1);
  return { site: location.href.split("#")[0], fragment, work: stored((storage) => storage.getItem(workKey())) };
}

let state = {};

function keep(changes) {
  state = { ...state, ...changes };
  if (changes.theme) document.body.style.background = changes.theme.background;
  if (!changes.work && !("address" in changes)) return;
  if (!state.work || location.hash.slice(1) !== fragment) return; // the user has gone to another address
  stored((storage) => storage.removeItem(workKey()));
  if (!isFramed) history.replaceState(null, "", location.href.split("#")[0] + (state.address && `#${state.address}`));
  fragment = location.hash.slice(1);
  stored((storage) => storage.setItem(workKey(), state.work));
}

function openFile(file) {
  if (!file) return;
  if (file.size > maxFileBytes) return view.send({ type: "file", name: file.name, content: null });
  const reader = new FileReader();
  reader.onload = () => view.send({ type: "file", name: file.name, content: reader.result.split(",")[1] ?? "" });
  reader.readAsDataURL(file);
}

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
worker.postMessage({ files, lock });
const view = mount(main, {
  state: {},
  post: (batch) => worker.postMessage({ batch: JSON.stringify(batch) }),
  busy: "Working…",
  ownsWheel: () => !isFramed && document.documentElement.scrollHeight <= innerHeight,
  actions: {
    open() {
      const chooser = Object.assign(document.createElement("input"), { type: "file" });
      chooser.onchange = () => openFile(chooser.files[0]);
      chooser.click();
    },
  },
});
view.root.inert = true;

function fail(cause) {
  Object.assign(loading, { hidden: false, className: "failed" });
  loading.replaceChildren(`svmviz could not ${isLive ? "go on" : "start"}: ${cause}. Reload the page to try again.`);
}

worker.onerror = () => fail("its files did not load, or this browser is too old");
worker.onmessage = ({ data }) => {
  if (data.progress) loading.querySelector("progress")?.setAttribute("value", 0.9 * data.progress);
  else if (data.failure) fail(data.failure);
  else if (data.isReady) view.open(place());
  else receive(JSON.parse(data.answer));
};

// The still picture stays until the first solution has been drawn, or that takes a while.
let held = {},
  heldSince;

function receive(answer) {
  if (!isLive) {
    Object.assign(held, answer.changes);
    heldSince ??= performance.now();
    isLive = !answer.busy || answer.solved || performance.now() - heldSince > 2500;
    answer.changes = isLive ? held : {};
    [loading.hidden, view.root.inert] = [isLive, !isLive];
    document.body.classList.toggle("live", isLive);
  }
  keep(answer.changes);
  view.receive(answer);
}

async function showStill() {
  const query = new URLSearchParams(fragment);
  const name = query.has("lesson")
    ? `lesson ${query.get("lesson")} ${query.get("step") ?? 1}`
    : `scene ${query.get("scene") ?? ""}`;
  if (query.has("data") || !Object.hasOwn(stills, name)) return;
  const { body } = await fetch(stills[name]);
  const still = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
  if (query.has("controls")) Object.assign(still, { header: [], toolbar: [], settings: [], numbers: [] });
  if (!isLive) view.show(still);
}

onhashchange = () => isLive && view.send({ type: "address", ...place() });
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
};
showStill();
