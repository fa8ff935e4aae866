// The server's live state. Each message holds the parts that changed.

import { on, state, update } from "./state.js";

let socket;

function tellView() {
  if (socket?.readyState === WebSocket.OPEN) socket.send(document.hidden ? "hidden" : (state.view ?? "hidden"));
}

export function connect() {
  socket = new WebSocket(new URL("feed", location.href.replace(/^http/, "ws")));
  socket.onopen = () => {
    update({ connected: true });
    tellView();
  };
  socket.onmessage = (message) => update(JSON.parse(message.data));
  socket.onclose = () => {
    update({ connected: false });
    setTimeout(connect, 1500);
  };
}

on("view", tellView);
document.addEventListener("visibilitychange", tellView);
