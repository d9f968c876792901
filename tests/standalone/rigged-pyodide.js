// Takes the place of pyodide.mjs. Python starts when the rig allows, and throws the rig's dice.
import * as real from "./real-pyodide.mjs";

function throwDie(sides) {
  if (self.ownDice) return 1 + Math.floor(Math.random() * sides);
  const request = new XMLHttpRequest();
  request.open("POST", `http://ADDRESS/die/${sides}`, false);
  request.send();
  return Number(request.response);
}

export async function loadPyodide(options) {
  const socket = new WebSocket("ws://ADDRESS/worker");
  await new Promise((start) => {
    socket.onmessage = ({ data: order }) => {
      if (order === "start") return start();
      if (order === "crash") postMessage({ fault: "killed" });
      self.close();
    };
  });
  const pyodide = await real.loadPyodide(options);
  const { pyimport } = pyodide;
  pyodide.pyimport = (name) => Object.assign(pyimport(name), { roller: throwDie });
  return pyodide;
}
