// Requests to the studio's server.

/** The folder that the page was opened on. A later studio at the same address may have another. */
export const opened = { folder: undefined };

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function ask(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Refusal("The studio does not answer. Is `kinecue studio` still running?", 0);
  }
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response.json();
}

export const get = (path, query = {}) => ask(`${path}?${new URLSearchParams(query)}`);

export function post(path, fields = {}) {
  const body = JSON.stringify({ ...opened, ...fields });
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body });
}
