// Signs in, and draws the page that the address names.
import { codeOf, connect, messageOf } from "./api.js";
import { fill, h } from "./dom.js";
import { listenForKeys, rememberFocus } from "./keys.js";
import { findPage } from "./pages/index.js";
import { countWaiting } from "./pages/review.js";
import { signIn } from "./pages/signin.js";
import { failure } from "./parts/states.js";
import { address, currentRoute } from "./route.js";
import { dropSession, findSession, keepSession, linkCode } from "./session.js";
import { Shell } from "./shell.js";
import { applyTheme } from "./theme.js";

const defaultBudget = 2000;

/** @type {{ session: Session, shell: Shell, viewer: Viewer, projects: Project[] } | undefined} */
let app;
/** Counts drawings, so that a slow one cannot replace a later one. */
let visits = 0;

/** @param {Session} session */
async function open(session) {
  const call = connect(session, undefined);
  const [viewer, { projects }] = await Promise.all([call("whoami"), call("list_projects")]);
  keepSession(session);
  projects.sort((a, b) => a.name.localeCompare(b.name));
  app = { session, viewer, projects, shell: new Shell(viewer, projects) };
  fill(document.body, app.shell.root);
  await draw();
}

/** @param {unknown} [error] */
function askForToken(error) {
  app = undefined;
  dropSession();
  document.title = "Sign in · Afterword";
  fill(document.body, signIn(open, error ? messageOf(error) : ""));
  document.querySelector("input")?.focus();
}

/**
 * Takes the project from the address, else the one on show, the one that `ui` started in, or the fullest.
 * @param {Project[]} projects
 * @param {string | null} named
 * @param {string | undefined} usual
 */
function chooseProject(projects, named, usual) {
  /** @param {string | undefined} name */
  const find = (name) => projects.find((project) => project.id === name || project.name === name);
  return named ? find(named) : (find(usual) ?? projects.toSorted((a, b) => b.notes - a.notes).at(0));
}

/**
 * @param {NonNullable<typeof app>} opened
 * @param {Project} project
 * @returns {Page}
 */
function visit({ session, shell, viewer, projects }, project) {
  const { path, id, params } = currentRoute();
  const number = visits;
  /** @type {Page["href"]} */
  const href = (to, more) => address(to, { project: project.id, ...more });
  return {
    viewer, project, projects, id, params, href,
    budget: session.caller?.settings?.budget ?? defaultBudget,
    call: connect(session, project, askForToken),
    keep: (state) => number === visits && history.replaceState(null, "", href(path, state)),
    refresh: async () => {
      shell.forgetWaiting();
      await draw(rememberFocus());
    },
    setWaiting: (count) => shell.setWaiting(project, count),
  };
}

/** @param {() => void} [restoreFocus] keeps the reader's place, when the same page is drawn again */
async function draw(restoreFocus) {
  if (!app) return;
  const { shell, session, projects } = app;
  const number = ++visits;
  const { name, id, params } = currentRoute();
  const project = chooseProject(projects, params.get("project"), shell.project?.id ?? session.caller?.project);
  const page = project && visit(app, project);
  shell.begin(name, project);
  const content = await findPage(name, id, page, projects).catch((error) => [h("h1", {}, "This page did not load"), failure(error, () => draw())]);
  if (number !== visits || !app) return;
  shell.show(content, restoreFocus);
  // The count only decorates the navigation. The review page reports what goes wrong with it.
  if (page && shell.wantsWaiting()) countWaiting(page).catch(() => shell.forgetWaiting());
}

async function start() {
  try {
    const session = await findSession();
    if (session) await open(session);
    else askForToken();
  } catch (error) {
    if (["unauthorized", "not_found"].includes(codeOf(error))) askForToken(error);
    else fill(document.body, h("main", { class: "gate" }, failure(error, start)));
  }
}

applyTheme();
listenForKeys();
addEventListener("hashchange", () => (linkCode() === null ? draw() : start()));
await start();
