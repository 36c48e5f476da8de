// One conversation on the page. Each thread's replies stand right under the post that began it.

import { renderCard } from "./card.js";
import { avatar, button, byId, element, standardBase64 } from "./dom.js";

const timeline = byId("timeline");

function isWhollyShown(article) {
  const [inner, outer] = [article, byId("scroller")].map((each) => each.getBoundingClientRect());
  return inner.top >= outer.top && inner.bottom <= outer.bottom;
}

function link({ name, content }) {
  const href = `data:application/octet-stream;base64,${standardBase64(content)}`;
  return element("a", { class: "download", href, download: name }, name);
}

/** Posts are redrawn one by one, so that focus, selection and screen readers keep their place. */
export class Timeline {
  #articles = new Map();
  #threads = new Map();
  #newest;

  constructor({ people, timezone }, { pressFor, replyTo, emptyText, welcome }) {
    const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: timezone });
    Object.assign(this, { people, clock, pressFor, replyTo });
    timeline.replaceChildren(element("p", { class: welcome ? "welcome" : "empty" }, welcome || emptyText));
  }

  /** Returns its element if it deserves to be in view: it is new, or has just grown there. */
  show(post) {
    const article = this.#render(post);
    const old = this.#articles.get(post.id);
    this.#articles.set(post.id, article);
    if (!old) {
      this.#threadOf(post).append(article);
      this.#newest = post.id;
      return article;
    }
    const focused = old.contains(document.activeElement);
    const wasPlaceholder = !old.querySelector(".framed");
    const wasAtEnd = post.id === this.#newest && !focused && isWhollyShown(old);
    old.replaceWith(article);
    if (focused) article.focus({ preventScroll: true });
    return wasPlaceholder || wasAtEnd ? article : null;
  }

  #threadOf(post) {
    const id = post.thread || post.id;
    if (!this.#threads.has(id)) {
      this.#threads.set(id, element("div", { class: "thread" }));
      timeline.append(this.#threads.get(id));
    }
    return this.#threads.get(id);
  }

  #render(post) {
    const card = renderCard(post.card, this.pressFor(post));
    if (post.kind === "home") return element("article", { class: "home", tabindex: -1 }, card);
    const name = post.author ? this.people[post.author].display_name : "okayed";
    const face = post.author
      ? avatar(name, Object.keys(this.people).indexOf(post.author))
      : element("img", { class: "avatar", src: "/demo/icon.svg", alt: "" });
    const byline = element(
      "div",
      { class: "byline" },
      element("strong", { class: post.author && "name" }, name),
      element("time", { datetime: post.at }, this.clock.format(new Date(post.at))),
      post.kind === "whisper" && element("span", { class: "private" }, "Only you can see this"),
      post.kind === "message" &&
        !post.author &&
        button("Reply in thread", () => this.replyTo(post), { class: "reply" }),
    );
    const files = post.files.map((file) => element("span", { class: "tag" }, file));
    const content = element("div", { class: "content" }, byline, card, files, post.download && link(post.download));
    return element("article", { class: "post", tabindex: -1 }, face, content);
  }
}
