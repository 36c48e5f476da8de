// One person's connection to the bot. Closing it drops all that was on its way to them.

const RETRY_MILLISECONDS = 1500;

export class Session {
  #ended = new AbortController();
  #socket;

  /** `onPosts(posts, whole)` gets everything after each connection, and then the changes. */
  constructor(person, { onPosts, onConnection }) {
    this.person = person;
    this.#connect(onPosts, onConnection);
  }

  close() {
    this.#ended.abort();
    this.#socket.close();
  }

  say(where, text, files) {
    const form = new FormData();
    form.append("message", this.#event({ ...where, text }));
    for (const file of files) form.append("file", file);
    return this.#post("messages", form).then((response) => response.json());
  }

  /** Resolves with the private answer: {notice}, {dialog}, {form} or {}. */
  click(where, { action, ref }, values) {
    const event = this.#event({ ...where, action, ref, values });
    return this.#post("clicks", event).then((response) => response.json());
  }

  openHome() {
    return this.#post("home", this.#event({}));
  }

  #event(fields) {
    return JSON.stringify({ key: crypto.randomUUID(), person: this.person, ...fields });
  }

  async #post(path, body) {
    const { signal } = this.#ended;
    const response = await fetch(`/demo/${path}`, { method: "POST", body, signal });
    if (response.status === 413) throw new Error("That is too large to send.");
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  #connect(onPosts, onConnection) {
    const { signal } = this.#ended;
    if (signal.aborted) return;
    const query = new URLSearchParams({ person: this.person });
    this.#socket = new WebSocket(`ws://${location.host}/demo/live?${query}`);
    let whole = true;
    const receive = ({ data }) => {
      onConnection(true);
      onPosts(JSON.parse(data), whole);
      whole = false;
    };
    const retry = () => {
      onConnection(false);
      setTimeout(() => this.#connect(onPosts, onConnection), RETRY_MILLISECONDS);
    };
    this.#socket.addEventListener("message", receive, { signal });
    this.#socket.addEventListener("close", retry, { signal });
  }
}
