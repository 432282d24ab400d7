// The server's refusals, in the terms of the page.

/** @import { Problem } from "../../api" */
import { currentKey } from "./key.js";
import { reword } from "./wording.js";

/** @type {Record<number, string>} */
const meanings = {
  401: "This server needs a key. Press Key to enter one.",
  403: "The read key may look things up, but not see or change what is stored.",
  429: "The server is busy. Try again in a moment.",
  502: "The server cannot be reached through its proxy.",
  503: "The server cannot reach its store just now. Try again in a moment.",
};

/** A detail about one part of a form starts with its number, and its file's name in quotes. */
const formPart = /^part (\d+) \((?:"(?:[^"\\]|\\.)*"|the field [^)]*)\): /;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {Problem} problem
   */
  constructor(status, { detail = `the server answered ${status}`, next_first_id: nextFirstId }) {
    // With no key, a 403 is about the site that the page came from.
    const meaning = status === 403 && !currentKey() ? undefined : meanings[status];
    super(meaning ?? reword(detail.replace(formPart, "")));
    this.status = status;
    /** The first free number, if an array's row numbers were taken. */
    this.nextFirstId = nextFirstId;
    const part = formPart.exec(detail)?.[1];
    /** The index of the form's part that was refused, if one was. */
    this.part = part === undefined ? undefined : Number(part) - 1;
  }
}
