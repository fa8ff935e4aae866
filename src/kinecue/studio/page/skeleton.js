// Drawing bodies on a canvas. Dragging turns a 3D view.

import { Camera, extremes } from "./camera.js";
import { theme } from "./colours.js";
import { oncePerFrame, surface } from "./dom.js";
import { FootageCamera } from "./player/footage.js";

// These are drawn together, as one disc.
const HEAD = /^(head|nose|eye|ear|mouth)/;
const FINE = /thumb|index|middle|ring|pinky|hand_tip|heel|small_toe/;

function middle(points) {
  const seen = points.filter(Boolean);
  return seen.length ? [0, 1].map((i) => seen.reduce((sum, point) => sum + point[i], 0) / seen.length) : null;
}

export class Skeleton {
  #canvas;
  #figure = null;
  #camera = null;
  #floor = null;
  #poses = [];
  #redraw = oncePerFrame(() => this.#draw());

  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(this.#redraw).observe(canvas);
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || this.#figure?.dims !== 3) return;
      this.#camera.turn += event.movementX / 120;
      this.#redraw();
    };
    canvas.ondblclick = () => this.setFigure(this.#figure, this.#poses);
  }

  /** Start afresh with these joints and bones. */
  setFigure(figure, poses = []) {
    this.#figure = figure;
    this.#camera = figure && (figure.aspect ? new FootageCamera(figure) : new Camera(figure));
    this.#floor = null;
    this.show(poses);
  }

  /** Each pose is `{ joints, colour?, faint?, name? }`, with `joints` a flat list of coordinates. */
  show(poses) {
    this.#poses = poses;
    this.#redraw();
  }

  #draw() {
    if (!this.#canvas.clientWidth) return;
    const [context, width, height] = surface(this.#canvas);
    if (!this.#figure) return;
    const bodies = this.#poses.map((pose) => this.#camera.upright(pose.joints));
    const points = bodies.flat().filter(Boolean);
    if (!points.length) return;
    this.#camera.follow(bodies.flat(), width / height);
    const project = (point) => point && this.#camera.project(point, width, height);
    if (this.#figure.dims === 3 && this.#figure.joints.includes("ankle_left")) this.#drawFloor(context, points, project);
    bodies.forEach((body, i) => this.#drawBody(context, body.map(project), this.#poses[i], height));
  }

  #drawFloor(context, points, project) {
    const [across, up, depth] = [0, 1, 2].map((i) => extremes(points.map((point) => point[i])));
    const under = [(across[0] + across[1]) / 2, up[0], (depth[0] + depth[1]) / 2];
    const radius = this.#camera.size * 0.42;
    // It stays put under a jump or a step, and comes along only if the body is somewhere else altogether.
    if (!this.#floor || Math.hypot(...under.map((value, i) => value - this.#floor[i])) > radius) this.#floor = under;
    this.#floor[1] += (under[1] - this.#floor[1]) * (under[1] < this.#floor[1] ? 0.2 : 0.005);
    const [x, y, z] = this.#floor;
    context.lineWidth = 1;
    context.strokeStyle = context.fillStyle = theme("muted");
    for (const share of [1, 2 / 3, 1 / 3]) {
      context.beginPath();
      for (let step = 0; step <= 60; step++) {
        const angle = (step / 30) * Math.PI;
        context.lineTo(...project([x + share * radius * Math.cos(angle), y, z + share * radius * Math.sin(angle)]));
      }
      context.globalAlpha = 0.04;
      context.fill();
      context.globalAlpha = 0.16;
      context.stroke();
    }
  }

  #drawBody(context, points, { colour, faint, name }, height) {
    const { joints, bones } = this.#figure;
    const seen = points.filter(Boolean);
    if (!seen.length) return;
    const unit = Math.max(1.5, height / (this.#figure.aspect ? 150 : 75) / Math.sqrt(this.#poses.length));
    const tint = (joint) => colour ?? theme(joints[joint].endsWith("_left") ? "left" : "bone");
    const dot = ([x, y], radius) => {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    };
    const line = (from, to, width) => {
      if (!from || !to) return;
      context.lineWidth = width;
      context.beginPath();
      context.moveTo(...from);
      context.lineTo(...to);
      context.stroke();
    };
    const size = (joint) => unit * (FINE.test(joints[joint]) ? 0.6 : 1);
    const at = (...names) => middle(names.map((joint) => points[joints.indexOf(joint)]));
    context.globalAlpha = faint ? 0.3 : 1;
    context.lineCap = "round";
    for (const [parent, child] of bones) {
      context.strokeStyle = tint(child);
      if (!HEAD.test(joints[child])) line(points[parent], points[child], size(child));
    }
    points.forEach((point, joint) => {
      context.fillStyle = tint(joint);
      if (point && !HEAD.test(joints[joint])) dot(point, 0.85 * size(joint));
    });
    const head = at("head") ?? middle(points.filter((_, joint) => HEAD.test(joints[joint])));
    context.fillStyle = context.strokeStyle = colour ?? theme("bone");
    line(at("neck") ?? at("spine_shoulder") ?? at("shoulder_left", "shoulder_right"), head, unit);
    if (head) dot(head, 3 * unit);
    if (name) {
      const [x, y] = seen.reduce((top, point) => (point[1] < top[1] ? point : top));
      context.font = `600 13px ${theme("font")}`;
      context.textAlign = "center";
      context.fillStyle = theme("muted");
      context.fillText(name, x, y - 4 * unit - 4);
    }
    context.globalAlpha = 1;
  }
}
