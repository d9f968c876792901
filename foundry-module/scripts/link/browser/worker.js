// Runs in a worker: it starts Python, and calls the methods of `bleedout.standalone.Host`.
const FILES = new URL("../../../standalone/", import.meta.url).href;
const WASM = "application/wasm";

/** @param {string} name */
async function download(name) {
  const response = await fetch(FILES + name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

// Streaming needs a MIME type that the server may not give, and Pyodide waits for ever if it fails.
const { instantiateStreaming } = WebAssembly;
/** @param {Response | PromiseLike<Response>} source @param {WebAssembly.Imports} [imports] */
WebAssembly.instantiateStreaming = async (source, imports) => {
  try {
    const response = await source;
    // A browser keeps the compiled code only of a response that is untouched.
    if (response.headers.get("Content-Type") === WASM)
      return await instantiateStreaming(response, imports);
    const typed = { status: response.status, headers: { "Content-Type": WASM } };
    return await instantiateStreaming(new Response(response.body, typed), imports);
  } catch (error) {
    fail(error);
    throw error;
  }
};

/** @param {unknown} error */
function fail(error) {
  // A traceback's last line names the cause.
  postMessage({ fault: String(error).trim().split("\n").at(-1) });
}

async function start() {
  const [pyodide, libraries, engine] = await Promise.all([
    import(`${FILES}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: FILES })),
    download("libraries.zip"),
    download("engine.zip"),
  ]);
  pyodide.FS.writeFile("/libraries.zip", new Uint8Array(libraries));
  pyodide.unpackArchive(engine, "zip", { extractDir: "/engine" });
  pyodide.runPython("import sys; sys.path[:0] = ['/engine', '/libraries.zip']");
  return pyodide.pyimport("bleedout.standalone").Host;
}

const started = start();
/** @type {Loose} */
let host;

onmessage = async ({ data: [method, argument] }) => {
  try {
    const Host = await started;
    if (method === "open") host = Host(argument);
    const value = method === "open" ? null : host[method](argument);
    postMessage({ value: value?.toJs?.() ?? value });
  } catch (error) {
    fail(error);
  }
};
