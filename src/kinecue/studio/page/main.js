// @ts-check
// Starts the page, and shows the view that the address names: #record, #label?take=..., #train or #live.

import { Refusal } from "./api.js";
import { colourOf } from "./colours.js";
import { $, all, say } from "./dom.js";
import { connect } from "./feed.js";
import "./label/view.js";
import "./live/view.js";
import "./record/view.js";
import { gestureCounts, on, refreshProject, state, update } from "./state.js";
import "./train/view.js";
import "./ui/buttons.js";
import "./ui/gesture-dialog.js";
import "./ui/source-dialog.js";
import { clearToasts, toast } from "./ui/toasts.js";

const VIEWS = ["record", "label", "train", "live"];
const LOOK_AGAIN_MS = 2000;

/** The step that the project has reached. */
function nextStep() {
  if (state.recording) return "record";
  if (state.model.name) return "live";
  if (gestureCounts().size) return "train";
  return state.project.takes.length ? "label" : "record";
}

function route() {
  const [name, query] = location.hash.slice(1).split("?");
  const view = VIEWS.includes(name) ? name : nextStep();
  if (view !== state.view) clearToasts();
  for (const other of VIEWS) {
    $(`${other}-view`).hidden = other !== view;
    $(`${other}-link`).ariaCurrent = other === view ? "page" : null;
  }
  update({ view, query: new URLSearchParams(query) });
}

function lookAgain() {
  if (!document.hidden && state.connected) refreshProject().catch(() => {});
}

on("project model", ({ project, model, view }) => {
  $("folder").textContent = project.folder.split(/[\\/]/).pop() ?? "";
  $("folder").title = project.folder;
  say($("project-problem"), project.problem);
  [...gestureCounts().keys(), ...model.classes].forEach(colourOf);
  if (view) return;
  addEventListener("hashchange", route);
  route();
});

on("connected", ({ connected }) => {
  $("offline").hidden = connected;
  if (connected) refreshProject();
});

on("model", lookAgain);
on("recording", ({ recording }) => $("record-link").classList.toggle("busy", !!recording));
on("training", ({ training }) => $("train-link").classList.toggle("busy", training.running));
for (const button of all("[data-closes]")) button.onclick = () => button.closest("dialog")?.close();

// So a handler that has no better place for the server's refusal simply lets it through.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "problem");
});

setInterval(lookAgain, LOOK_AGAIN_MS);
addEventListener("focus", lookAgain);
connect();
