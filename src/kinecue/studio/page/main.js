// Starts the page, and shows the view that the address names: #record, #label?take=..., #train or #live.

import { Refusal } from "./api.js";
import { colourOf } from "./colours.js";
import { $, toast } from "./dom.js";
import { connect } from "./feed.js";
import "./label-view.js";
import "./live-view.js";
import "./record-view.js";
import "./source-dialog.js";
import { gestureCounts, on, refreshProject, state, update } from "./state.js";
import "./train-view.js";

const VIEWS = ["record", "label", "train", "live"];
const LOOK_AGAIN_MS = 2000;

function route() {
  const [name, query] = location.hash.slice(1).split("?");
  // There is something to watch at once if a model fits the source.
  const view = VIEWS.includes(name) ? name : state.model.classes.length ? "live" : "record";
  for (const other of VIEWS) $(`${other}-view`).hidden = other !== view;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  update({ view, query: new URLSearchParams(query) });
}

function lookAgain() {
  if (!document.hidden && state.connected) refreshProject().catch(() => {});
}

on("project model", ({ project, model, view }) => {
  $("folder").textContent = project.folder.split(/[\\/]/).pop();
  $("folder").title = project.folder;
  [...gestureCounts().keys(), ...model.classes].forEach(colourOf);
  if (view) return;
  addEventListener("hashchange", route);
  route();
});

on("connected", ({ connected }) => {
  $("offline").hidden = connected;
  if (connected) refreshProject();
});

on("recording", ({ recording }) => document.querySelector("nav [href='#record']").classList.toggle("busy", !!recording));
on("training", ({ training }) => document.querySelector("nav [href='#train']").classList.toggle("busy", training.running));

// So a handler that has no better place for the server's refusal simply lets it through.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "problem");
});

setInterval(lookAgain, LOOK_AGAIN_MS);
addEventListener("focus", lookAgain);
connect();
