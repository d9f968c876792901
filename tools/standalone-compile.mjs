// Compiles a folder's Python files in place, with the Python that will run them.
// node standalone-compile.mjs PYODIDE_FOLDER FOLDER
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [home, folder] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/folder", folder);
pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for file in list(Path("/folder").rglob("*.py")):
    name = str(file.relative_to("/folder"))
    # Level 2 drops docstrings, which are over a megabyte. Ours are sent, in the options' schemas.
    level = 0 if name.startswith("bleedout/") else 2
    compile(file, f"{file}c", name, True, level, PycInvalidationMode.UNCHECKED_HASH)
    file.unlink()
`);
