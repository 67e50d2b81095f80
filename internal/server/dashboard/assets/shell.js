// What surrounds every page: the project, the navigation and who is signed in.
import { fill, h, svg } from "./dom.js";
import { compact } from "./format.js";
import { sections } from "./pages/index.js";
import { toasts } from "./parts/toast.js";
import { address, currentRoute } from "./route.js";
import { signOut } from "./session.js";
import { themePicker } from "./theme.js";

export const brand = () => h("span", { class: "brand" }, h("img", { src: "assets/icon.svg", alt: "", width: 26, height: 26 }), "Afterword");

/**
 * Returns the end of a remote or a folder, which is what tells projects apart, unless two end alike.
 * @param {Project} project
 * @param {Project[]} projects
 */
function shortName(project, projects) {
  /** @param {Project} one */
  const end = (one) => one.name.split(/[/\\]/).slice(-2).join("/");
  return projects.some((other) => other !== project && end(other) === end(project)) ? project.name : end(project);
}

export class Shell {
  /** @type {Project | undefined} */
  project;
  #main = h("main", { tabindex: -1 });
  #nav = h("nav", { "aria-label": "Pages" });
  #waiting = h("span", { class: "waiting" });
  #waitingKnown = false;
  #picker;

  /**
   * @param {Viewer} viewer
   * @param {Project[]} projects
   */
  constructor(viewer, projects) {
    const change = () => (location.hash = address(currentRoute().name, { project: this.#picker.value }));
    this.#picker = h("select", { id: "project", "aria-label": "Project", hidden: projects.length === 0, change },
      projects.map((project) => h("option", { value: project.id, title: project.name }, shortName(project, projects))));
    this.root = [
      h("button", { class: "skip", click: () => this.#main.focus() }, "Skip to the page"),
      h("header", { class: "side" }, brand(), this.#picker, this.#nav),
      this.#main,
      h("footer", { class: "account" },
        h("p", { class: "keys" }, h("kbd", {}, "/"), " search ", h("kbd", {}, "j"), h("kbd", {}, "k"), " move"),
        themePicker(),
        // The owner came by a one-time link, and could not sign in again.
        viewer.name !== "" && h("p", { class: "who" }, h("span", {}, h("b", {}, viewer.name), ` · ${viewer.role}`), h("button", { class: "plain", click: signOut }, "Sign out"))),
      toasts,
    ];
  }

  /**
   * Marks a page as loading.
   * @param {string} name
   * @param {Project | undefined} project
   */
  begin(name, project) {
    if (project !== this.project) {
      this.forgetWaiting();
      fill(this.#waiting);
    }
    this.project = project;
    this.#picker.value = project?.id ?? "";
    this.#main.setAttribute("aria-busy", "true");
    fill(this.#nav, sections.map((section) =>
      h("a", { href: address(section.name, { project: project?.id }), "aria-current": section.name === name && "page" },
        svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: section.icon })),
        section.label, section.name === "review" && this.#waiting)));
  }

  /**
   * @param {Child} content
   * @param {() => void} [restoreFocus]
   */
  show(content, restoreFocus) {
    const first = !this.#main.hasChildNodes();
    fill(this.#main, content);
    this.#main.removeAttribute("aria-busy");
    document.title = [this.#main.querySelector("h1")?.textContent, this.project?.name, "Afterword"].filter(Boolean).join(" · ");
    if (restoreFocus) return restoreFocus();
    scrollTo(0, 0);
    const wanted = this.#main.querySelector("[autofocus]");
    if (wanted instanceof HTMLElement) wanted.focus();
    // Arrow keys on the picker change the project, so it keeps the focus.
    else if (!first && document.activeElement !== this.#picker) this.#main.focus({ preventScroll: true });
  }

  /** Reports, once for a project and after each change, that the notes to review have to be counted. */
  wantsWaiting() {
    const known = this.#waitingKnown;
    this.#waitingKnown = true;
    return !known;
  }

  forgetWaiting() {
    this.#waitingKnown = false;
  }

  /**
   * @param {Project} project
   * @param {number} count
   */
  setWaiting(project, count) {
    if (project !== this.project) return;
    this.#waitingKnown = true;
    fill(this.#waiting, count > 0 && compact(count));
  }
}
