// Starts Python, and then answers each batch of the page's events with `SitePage.answer_json`.

const root = new URL("../..", location); // of the site
const fetchFile = fetch.bind(self);
let received = 0,
  page;

// Every file is compressed under a neutral name, so that it is small and arrives whole on any host.
async function download({ name }, total) {
  const response = await fetchFile(new URL(name, root));
  if (!response.ok) throw new Error(`${name} is missing (${response.status})`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      postMessage({ progress: (received += chunk.length) / total });
      stream.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

// A tar file, in the ustar format, of regular files only.
function unpack(FS, bytes, folder) {
  const decoder = new TextDecoder();
  const field = (start, length) => decoder.decode(bytes.subarray(start, start + length)).split("\0")[0];
  for (let at = 0; bytes[at];) {
    const path = [folder, field(at + 345, 155), field(at, 100)].join("/"),
      size = parseInt(field(at + 124, 12), 8);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at + 512, at + 512 + size), { canOwn: true });
    at += 512 + Math.ceil(size / 512) * 512;
  }
}

async function gunzipped(file, total, type) {
  const stream = (await download(file, total)).pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "content-type": type } });
}

async function start({ files, lock }) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  const own = {
    "pyodide.asm.wasm": gunzipped(files.wasm, total, "application/wasm"),
    "python_stdlib.zip": gunzipped(files.stdlib, total, "application/zip"),
  };
  self.fetch = (address) => own[String(address).split("/").pop()]; // Pyodide gets these two files, and no other
  const load = async () => {
    const modules = [files.loader, files.module].map(({ name }) => import(new URL(name, root)));
    const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([...modules, ...Object.values(own)]);
    return loadPyodide({ indexURL: root.href, createPyodideModule, lockFileContents: lock });
  };
  const fetchArchive = async (file) => new Response(await download(file, total)).arrayBuffer();
  const [pyodide, ...archives] = await Promise.all([
    load(),
    ...[files.libraries, files.svmviz, files.published].map(fetchArchive),
  ]);
  const decompress = pyodide.runPython(
    "import compression.zstd; lambda buffer: compression.zstd.decompress(buffer.to_bytes())",
  );
  for (const archive of archives) {
    const tar = decompress(archive);
    unpack(pyodide.FS, tar.toJs(), "/site");
    tar.destroy();
  }
  return pyodide.runPython(`
import gc, sys
sys.path.insert(0, "/site")
gc.disable()  # it would only search what the imports make, which stays
from svmviz.web.site.site_page import SitePage
page = SitePage("/site/published")
gc.freeze()
gc.enable()
page.answer_json
`);
}

onmessage = async ({ data }) => {
  try {
    if (data.files) {
      page = await start(data);
      postMessage({ isReady: true });
    } else postMessage({ answer: page(data.batch) });
  } catch (error) {
    postMessage({
      failure: String(error?.message ?? error)
        .trim()
        .split("\n")
        .pop(),
    });
    console.error(error);
  }
};
