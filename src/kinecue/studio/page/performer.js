// The live bodies on a canvas, each in the colour of what it is doing.

import { colourOf } from "./colours.js";
import { bytes } from "./dom.js";
import { Skeleton } from "./skeleton.js";
import { on } from "./state.js";

export function showPerformers(canvas, coloured) {
  const skeleton = new Skeleton(canvas);
  on("figure", ({ figure }) => skeleton.setFigure(figure));
  on("poses events", ({ poses, events }) => {
    const drawn = poses.map(([body, joints]) => {
      const doing = coloured && events.find((event) => event.type === "start" && event.body === body);
      const colour = doing ? colourOf(doing.label) : undefined;
      return { joints: new Float32Array(bytes(joints).buffer), colour, name: poses.length > 1 && body };
    });
    skeleton.show(drawn);
  });
}
