// @ts-check
// Switching on the outputs that carry events to the user's own program, and saying what will arrive there.
// A program in a browser can take the model itself.

import { get, post } from "../api.js";
import { $, el, say } from "../dom.js";
import { on, state } from "../state.js";
import { Form } from "../ui/forms.js";

/** @type {Record<"osc" | "ws", (address: string) => (Node | string)[]>} */
const HELP = {
  osc: (address) => [`Listen on ${address.replace("osc://", "UDP ")} for `, el("code", {}, "/kinecue/start id label body …")],
  ws: (address) => [`Connect to ${address} for `, el("code", {}, '{"type": "start", "label": …}')],
};

for (const kind of /** @type {const} */ (["osc", "ws"])) {
  const form = new Form(`${kind}-output`);
  const { on: switched, port } = form.fields;

  const show = () => {
    const address = state.outputs[kind];
    switched.checked = !!address;
    $(`${kind}-help`).hidden = !address;
    if (!address) return;
    port.value = address.slice(address.lastIndexOf(":") + 1);
    $(`${kind}-help`).replaceChildren(...HELP[kind](address));
  };

  form.onSubmit(() => {});
  form.element.onchange = () =>
    post("output", { kind, ...form.values }).catch((error) => {
      show();
      throw error;
    });
  on("outputs", show);
}

on("outputs", ({ outputs }) => {
  say($("given-outputs"), outputs.given.length && `From the command line: ${outputs.given.join(", ")}`);
  say($("outputs-problem"), outputs.problem);
});

$("export").onclick = async () => {
  const href = URL.createObjectURL(await get("export"));
  Object.assign(el("a"), { href, download: "kinecue-web.zip" }).click();
  URL.revokeObjectURL(href);
};
