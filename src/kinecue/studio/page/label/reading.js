// @ts-check
// The cards that show how the open take is read, and change that.

import { $, el } from "../dom.js";
import { on, state } from "../state.js";
import { Form } from "../ui/forms.js";
import { answer, titleOf } from "../ui/question.js";

const tracking = new Form("tracking");

tracking.onSubmit((values) => state.take && answer(state.take, values));

$("stated-forget").onclick = () => {
  const { take } = state;
  if (take) answer(take, Object.fromEntries(Object.keys(take.reading.stated).map((option) => [option, null])));
};

on("take", ({ take }) => {
  const { stated = {}, video } = take?.reading ?? {};
  const lines = Object.entries(stated).map(([option, value]) => el("p", {}, `${titleOf(option)}: ${value}`));
  $("stated").hidden = !lines.length;
  $("stated-list").replaceChildren(...lines);
  tracking.element.hidden = !video;
  tracking.fill(video ?? {});
});
