// Switching on the outputs that carry events to the user's own program, and saying what will arrive there.

import { post } from "./api.js";
import { $, el, say } from "./dom.js";
import { on, state } from "./state.js";

const forms = document.querySelectorAll(".output");

const HELP = {
  osc: (address) => [
    `Have your app listen on ${address.replace("osc://", "UDP ")} for`,
    el("code", {}, "/kinecue/start id label body start …\n/kinecue/end   id label body start end …"),
  ],
  ws: (address) => [`Have your app connect to ${address} for`, el("code", {}, '{"type": "start", "label": "wave", …}')],
};

function show({ outputs }) {
  for (const form of forms) {
    const address = outputs[form.dataset.kind];
    const help = form.querySelector("small");
    form.elements.on.checked = !!address;
    help.hidden = !address;
    if (!address) continue;
    form.elements.port.value = address.split(":").pop();
    help.replaceChildren(...HELP[form.dataset.kind](address));
  }
  say($("given-outputs"), outputs.given.length && `From the command line: ${outputs.given.join(", ")}`);
}

for (const form of forms) {
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = async () => {
    const { on: switched, port } = form.elements;
    try {
      await post("output", { kind: form.dataset.kind, on: switched.checked, port: port.valueAsNumber });
    } catch (error) {
      show(state);
      throw error;
    }
  };
}

on("outputs", show);
