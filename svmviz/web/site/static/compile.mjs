// node compile.mjs PYODIDE FOLDER: writes the bytecode of each .py in the folder beside it. See runtime.py.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } }); // smaller, with no columns in tracebacks
pyodide.mountNodeFS("/svmviz", folder);
pyodide.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
assert compileall.compile_dir("/svmviz", quiet=1, legacy=True, optimize=2, invalidation_mode=mode)
`);
