// Pressing a button: the second question before it, and the private answer after it.

import { renderCard } from "./card.js";
import { button, byId, closeButton, element } from "./dom.js";

const [dialog, confirmation, notice] = ["dialog", "confirm", "notice"].map(byId);

/** Makes the `press` for buttons that are at `where`. */
export function presser(session, where) {
  return async (pressed, node) => {
    if (node.ariaBusy || (pressed.confirm && !(await confirmed(pressed)))) return;
    await send(session, where, pressed, node);
  };
}

export function clearAnswers() {
  for (const each of [dialog, confirmation]) each.close();
  for (const each of [dialog, confirmation, notice]) each.replaceChildren();
}

export function showFailure(error) {
  if (error.name === "AbortError") return; // The page has switched to another person.
  const text = error instanceof TypeError ? "The demo did not answer." : error.message;
  if (dialog.open) {
    dialog.querySelector("[role=alert]").textContent = text;
  } else {
    showNotice("Something went wrong", text);
  }
}

export const dismissNotice = () => notice.replaceChildren();

function showNotice(label, text) {
  const body = element("p", {}, element("small", {}, label), text);
  notice.replaceChildren(element("div", { class: "toast" }, body, closeButton("Dismiss", dismissNotice)));
}

async function send(session, where, pressed, node, values) {
  dismissNotice();
  node.ariaBusy = "true";
  try {
    const answer = await session.click(where, pressed, values);
    if (answer.dialog) {
      const card = renderCard(answer.dialog.card, presser(session, where));
      open(answer.dialog.title, element("div", { class: "body", tabindex: 0, autofocus: true }, problem(""), card));
    } else if (answer.form) {
      open(answer.form.title, renderForm(answer.form, session, where));
    } else {
      // The dialog may be one that was opened while a slow click was being answered.
      if (dialog.contains(node)) dialog.close();
      if (answer.notice) showNotice("Only you can see this", answer.notice.text);
    }
  } catch (error) {
    showFailure(error);
  } finally {
    node.ariaBusy = null;
  }
}

function open(title, body) {
  dialog.close();
  const heading = element("h2", { id: "dialog-title" }, title);
  dialog.replaceChildren(element("header", {}, heading, closeButton("Close", () => dialog.close())), body);
  dialog.showModal();
}

function confirmed({ confirm: { title, text, yes }, style }) {
  return new Promise((resolve) => {
    confirmation.returnValue = "";
    confirmation.onclose = () => resolve(confirmation.returnValue === "yes");
    confirmation.replaceChildren(
      element("header", {}, element("h2", { id: "confirm-title" }, title)),
      element("p", { id: "confirm-text", class: "body" }, text),
      element(
        "footer",
        {},
        // Cancel has the focus, so that holding Enter down cannot approve.
        button("Cancel", () => confirmation.close(), { autofocus: true }),
        button(yes, () => confirmation.close("yes"), { class: style === "danger" ? style : "primary" }),
      ),
    );
    confirmation.showModal();
  });
}

const problem = (text) => element("p", { class: "text bad", role: "alert" }, text);

function renderForm(form, session, where) {
  const controls = form.inputs.map(renderControl);
  const submitter = element("button", { class: form.action === "reject" ? "danger" : "primary" }, form.submit);
  const submit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(form.inputs.map(({ name }, n) => [name, controls[n].value]));
    if (!submitter.ariaBusy) send(session, where, form, submitter, values);
  };
  const fields = form.inputs.map(({ label, required, hint }, n) =>
    element(
      "div",
      { class: "field" },
      element("label", { for: `input-${n}` }, label, !required && element("small", {}, " (optional)")),
      controls[n],
      hint && element("small", { id: `hint-${n}` }, hint),
    ),
  );
  const intro = renderCard(form.intro, presser(session, where));
  return element(
    "form",
    { submit },
    element("div", { class: "body" }, problem(form.error), intro, fields),
    element("footer", {}, button("Cancel", () => dialog.close()), submitter),
  );
}

function renderControl({ kind, value, choices, required, hint }, n) {
  const shared = { id: `input-${n}`, required, autofocus: n === 0, "aria-describedby": hint && `hint-${n}` };
  const controls = {
    line: () => element("input", { ...shared, type: "text", autocomplete: "off" }),
    date: () => element("input", { ...shared, type: "date" }),
    paragraph: () => element("textarea", { ...shared, rows: 4 }),
    choice: () => element("select", shared, ["", ...choices].map((choice) => new Option(choice, choice))),
  };
  return Object.assign(controls[kind](), { value });
}
