// Asks for a token.
import { messageOf } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized } from "../format.js";
import { prose } from "../parts/widgets.js";
import { brand } from "../shell.js";

/**
 * @param {(session: Session) => Promise<void>} open
 * @param {string} why the last session ended, if one did
 */
export function signIn(open, why) {
  const token = h("input", { id: "token", type: "password", required: true, autocomplete: "current-password" });
  const problem = h("p", { class: "problem", role: "alert" }, prose(capitalized(why)));
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    try {
      if (!/^[!-~]+$/.test(token.value.trim())) throw new Error("a token has no spaces or special letters: copy it again");
      await open({ token: token.value.trim() });
    } catch (error) {
      fill(problem, prose(capitalized(messageOf(error))));
      token.select();
    }
  };
  return h("main", { class: "gate" }, h("form", { class: "card", submit },
    brand(), h("h1", {}, "Sign in"), h("label", {}, "Token", token), problem, h("button", { class: "primary" }, "Sign in"),
    h("p", { class: "hint" }, prose("On a server, an administrator makes a token with `afterword token create`. On your own machine, open the link that `afterword ui` prints."))));
}
