// @ts-check
// Requests to the studio's server.

/** @import { Question } from "./types.js" */

/**
 * The folder that the page was opened on. A later studio at the same address may have another.
 * @type {{ folder?: string }}
 */
export const opened = {};

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {Question} [question] What the user can answer to mend it.
   */
  constructor(message, status, question) {
    super(message);
    this.status = status;
    this.question = question;
  }
}

/**
 * The server's refusal. Any other error is a fault of the page, and is thrown on.
 * @param {unknown} error
 */
export function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Refusal("The studio does not answer. Is `kinecue studio` still running?", 0);
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.ok) return isJson ? response.json() : response.blob();
  if (!isJson) throw new Refusal(await response.text(), response.status);
  const question = await response.json();
  throw new Refusal(question.problem, response.status, question);
}

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export const get = (path, query = {}) => ask(`${path}?${new URLSearchParams(query)}`);

/**
 * @param {string} path
 * @param {object} [fields]
 */
export function post(path, fields = {}) {
  const body = JSON.stringify({ ...opened, ...fields });
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body });
}
