// The box that people type in, with its suggestions, files and the thread it replies to.

import { button, byId, closeButton, element, standardBase64 } from "./dom.js";

const [form, text, tags, picker] = ["composer", "text", "tags", "files"].map(byId);

export class Composer {
  #files = [];
  #reply = null;
  #addressee = "";
  #sending = false;

  /** `say(text, files, thread)` resolves with whether it was sent. */
  constructor(say) {
    this.say = say;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
    text.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.replyTo(null);
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#send();
    });
    byId("attach").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#attach(picker.files);
      picker.value = "";
    });
    text.addEventListener("paste", (event) => this.#attach(event.clipboardData.files));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (event.dataTransfer.files.length) event.preventDefault();
      this.#attach(event.dataTransfer.files);
    });
  }

  /** Start afresh for another person. */
  reset(suggestions, samples) {
    text.value = "";
    this.#files = [];
    byId("suggestions").replaceChildren(
      element("span", {}, "Try"),
      ...samples.map((sample) => button(sample.label, () => this.say("", [sampleFile(sample)], ""))),
      ...suggestions.map((words) => button(words, () => this.say(words, [], ""))),
    );
  }

  /** With no name there is nobody to write to, as in the inbox. */
  address(name) {
    form.hidden = !name;
    this.#addressee = name;
    this.replyTo(null);
  }

  replyTo(post) {
    this.#reply = post;
    text.placeholder = post ? "Reply, as in “make it 6 cases”" : `Message ${this.#addressee}`;
    this.#showTags();
    if (post) text.focus();
  }

  #attach(files) {
    this.#files.push(...files);
    this.#showTags();
    text.focus();
  }

  #showTags() {
    const tag = (label, action, remove) =>
      element("span", { class: "tag" }, element("span", {}, label), closeButton(action, remove));
    const files = this.#files.map((file, index) =>
      tag(file.name, `Remove ${file.name}`, () => {
        this.#files.splice(index, 1);
        this.#showTags();
      }),
    );
    tags.replaceChildren(...files);
    if (!this.#reply) return;
    const subject = this.#reply.card.title || "okayed";
    tags.prepend(tag(`Replying to: ${subject}`, "Stop replying", () => this.replyTo(null)));
  }

  /** What was typed stays in the box until the bot has it. */
  async #send() {
    if (this.#sending || !(text.value.trim() || this.#files.length)) return;
    this.#sending = true;
    const [words, thread] = [text.value, this.#reply?.thread || this.#reply?.id || ""];
    const sent = await this.say(words, this.#files, thread);
    this.#sending = false;
    if (!sent) return;
    text.value = text.value.replace(words, "");
    this.#files = [];
    this.replyTo(null);
  }
}

function sampleFile({ name, content }) {
  const bytes = Uint8Array.from(atob(standardBase64(content)), (letter) => letter.charCodeAt(0));
  return new File([bytes], name);
}
