// The demo's page: who you are, which conversation is open, and what has arrived in it.

import { clearAnswers, dismissNotice, presser, showFailure } from "./answers.js";
import { Composer } from "./composer.js";
import { avatar, button, byId, element } from "./dom.js";
import { Session } from "./session.js";
import { Timeline } from "./timeline.js";

const workspace = await (await fetch("/demo/workspace")).json();

const views = [
  ...Object.entries(workspace.channels).map(([channel, topic]) => ({
    channel,
    topic,
    title: `#${channel}`,
    addressee: `#${channel}`,
    emptyText: "Nothing here yet. Try one of the suggestions below.",
    holds: (post) => post.channel === channel,
  })),
  {
    channel: "",
    title: "Direct chat",
    topic: "Only you and okayed can see this.",
    addressee: "okayed",
    emptyText: "Ask about stock, or ask for an order. Nothing changes until someone approves it.",
    holds: (post) => !post.channel && post.kind !== "home",
  },
  {
    home: true,
    title: "Inbox",
    topic: "What is waiting for your decision.",
    emptyText: "Loading…",
    holds: (post) => post.kind === "home",
  },
];

const composer = new Composer(say);
const posts = new Map();
const countsRead = new Map();
let [view] = views;
const scroller = byId("scroller");
let session, timeline, homeRefresh, workingLimit, placeToKeep;

function become(person) {
  // People switch in order to act on the card that they are looking at.
  if (session && view.channel) placeToKeep ??= scroller.scrollTop;
  session?.close();
  session = new Session(person, {
    onPosts: receive,
    onConnection: (connected) => (byId("offline").hidden = connected),
  });
  posts.clear();
  clearAnswers();
  showWorking(false);
  byId("about").textContent = workspace.people[person].about;
  composer.reset(workspace.people[person].suggestions, workspace.samples);
  open(view);
}

function open(chosen) {
  view = chosen;
  byId("title").textContent = view.title;
  byId("topic").textContent = view.topic;
  composer.address(view.addressee);
  dismissNotice();
  redraw();
  refreshHome(0);
}

function redraw() {
  timeline = new Timeline(workspace, {
    emptyText: view.emptyText,
    welcome: view === views[0] && workspace.welcome,
    replyTo: (post) => composer.replyTo(post),
    pressFor: ({ id, channel, thread }) =>
      presser(session, view.home ? { from_home: true } : { channel, thread: thread || id }),
  });
  const articles = [...posts.values()].filter(view.holds).map((post) => timeline.show(post));
  if (articles.length > 1) articles.at(-1).scrollIntoView({ block: "start" });
  else scroller.scrollTop = 0;
  showUnread();
}

function receive(arrived, whole) {
  if (whole) posts.clear();
  for (const post of arrived) posts.set(post.id, post);
  if (whole) {
    redraw();
    scroller.scrollTop = placeToKeep ?? scroller.scrollTop;
    placeToKeep = null;
    return;
  }
  for (const post of arrived.filter(view.holds)) {
    const article = timeline.show(post);
    if (article && !view.home) bringIntoView(article);
  }
  const news = arrived.filter((post) => post.kind !== "home" && !post.author);
  if (news.length) {
    showWorking(false);
    refreshHome(200);
  }
  showUnread();
}

/** A tall card is shown from its title down, and a short one with as little movement as will do. */
function bringIntoView(article) {
  const tall = article.offsetHeight > scroller.clientHeight;
  article.scrollIntoView({ block: tall ? "start" : "nearest" });
}

/** The delay lets a burst of changes ask only once. */
function refreshHome(milliseconds) {
  clearTimeout(homeRefresh);
  if (view.home) homeRefresh = setTimeout(() => session.openHome().catch(showFailure), milliseconds);
}

function showUnread() {
  for (const each of views.filter(({ home }) => !home)) {
    const key = `${session.person} ${each.title}`;
    const count = [...posts.values()].filter((post) => each.holds(post) && !post.author).length;
    if (each === view) countsRead.set(key, count);
    const unread = Math.max(0, count - (countsRead.get(key) ?? 0));
    each.badge.replaceChildren(...(unread ? [unread, element("span", { class: "unseen" }, " unread")] : []));
  }
  for (const each of views) each.link.ariaCurrent = each === view ? "page" : null;
}

function showWorking(working) {
  clearTimeout(workingLimit);
  byId("working").textContent = working ? "okayed is working" : "";
  // Longer than any turn may take. Some messages, such as talk in a thread, get no reply at all.
  if (working) workingLimit = setTimeout(showWorking, 120_000, false);
}

async function say(text, files, thread) {
  dismissNotice();
  showWorking(true);
  try {
    await session.say({ channel: view.channel, thread }, text, files);
    return true;
  } catch (error) {
    showWorking(false);
    showFailure(error);
    return false;
  }
}

function renderPerson([person, { display_name, about }], number) {
  const change = () => become(person);
  return element(
    "label",
    { class: "person" },
    element("input", { type: "radio", name: "person", autocomplete: "off", checked: !number, change }),
    avatar(display_name, number),
    element("span", {}, element("strong", { class: "name" }, display_name), " ", element("small", {}, about)),
  );
}

for (const each of views) {
  each.badge = element("span", { class: "badge" });
  each.link = button([each.title, each.badge], () => open(each));
}
byId("views").append(...views.map((each) => each.link));
byId("people").append(...Object.entries(workspace.people).map(renderPerson));
byId("workspace").textContent = workspace.title;
byId("note").textContent = workspace.note;
become(Object.keys(workspace.people)[0]);
