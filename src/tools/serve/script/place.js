// Keeps the author's place through clicks, builds and restarts of the server. `trail.rs` has the other half.

const builtBy = Number(document.currentScript?.dataset.build);
let latestBuild = builtBy;
const isMissing = "advgenMissing" in document.documentElement.dataset;

/** The server sends an old address on with one of these fragments. */
const REDIRECTS = new Map([
  ["#advgen-moved", "The state that you were in is gone. This is the nearest one at the same vertex."],
  ["#advgen-lost", "No player can reach that vertex any more, so you are back at the start."],
]);

/** @type {Place | undefined} */
let place;
/** Each piece of work on the place waits for the one before, so that quick clicks keep their order. */
let queue = Promise.resolve();

/** @type {(route: string, question: object, signal?: AbortSignal) => Promise<any>} */
async function ask(route, question, signal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question), signal };
  const answer = await fetch(`/.advgen/${route}`, request);
  return answer.ok ? answer.json() : null;
}

/** @type {(key: string, value: unknown) => void} */
function keep(key, value) {
  sessionStorage.setItem(`advgen-${key}`, JSON.stringify(value ?? null));
}

/** @type {(key: string) => any} */
function recall(key) {
  return JSON.parse(sessionStorage.getItem(`advgen-${key}`) ?? "null");
}

/** @type {(key: string) => any} */
function recallOnce(key) {
  const value = recall(key);
  keep(key, null);
  return value;
}

/**
 * Gives false if there is no such place. A move gets an entry of its own in the browser's history.
 * @type {(wish: Wish, from?: Trail, options?: { note?: string, isMove?: boolean }) => Promise<boolean>}
 */
async function go(wish, from = place?.trail, { note, isMove = wish !== "Stay" } = {}) {
  /** @type {Destination | null} */
  const to = await ask("go", { trail: from, wish });
  if (!to) return false;
  const wanted = to.is_provisional ? from : undefined;
  const leavesOwnClicks = typeof wish === "object" && ("Jump" in wish || "Route" in wish);
  if (leavesOwnClicks && place && !place.isBorrowed) keep("own", place.wanted ?? place.trail);
  const isBorrowed = leavesOwnClicks || (!isMove && place?.isBorrowed);
  keep("next", { address: to.address, build: latestBuild, trail: to.trail, wanted, isBorrowed, note: to.note ?? note });
  const offsets = scrollers.map((scroller) => scroller.scrollTop);
  keep("scroll", offsets);
  if (isMove) history.pushState(null, "", to.address);
  else history.replaceState(null, "", to.address);
  location.reload();
  return true;
}

/** Works out the place that the address stands for. Gives false if the browser is on its way to another. */
async function arrive() {
  const [address, { pathname, hash }, entry] = [location.pathname + location.hash, location, history.state?.advgen];
  const [next, clicked, last] = [recallOnce("next"), recallOnce("clicked"), recall("place")];
  const redirect = REDIRECTS.get(hash);
  if (redirect) history.replaceState(null, "", pathname);
  if (next?.address === address) {
    // Another build may have ended on the way here, and given the place another address.
    if (next.build !== builtBy && (await go("Stay", next.wanted ?? next.trail, { note: next.note }))) return false;
    place = next;
  } else if (isMissing && /[0-9a-f]{2,}\.html$/.test(pathname)) {
    const known = entry ?? last;
    const note = known ? undefined : "That page is gone, so this is the start.";
    return !(await go("Stay", known?.wanted ?? known?.trail, { note }));
  } else if (entry?.build === builtBy) {
    place = entry;
  } else if (entry && (await go("Stay", entry.wanted ?? entry.trail))) {
    return false;
  } else {
    const trail = await ask("follow", { trail: last?.trail, page: pathname.slice(1), fragment: hash, clicked });
    place = trail ? { trail, note: redirect } : undefined;
  }
  if (place && (redirect || address === location.pathname + location.hash)) {
    history.replaceState({ ...history.state, advgen: { ...place, build: builtBy } }, "");
  }
  if (place || /\/(index\.html)?$/.test(pathname)) keep("place", place);
  say("#notice", place?.note ?? redirect);
  showPlace(place ? await ask("describe", place.trail) : null);
  part("#return").hidden = !recall("own");
  pendingScroll = recallOnce("scroll");
  restoreScroll();
  void lookAhead();
  return true;
}

/**
 * How far the panel was scrolled before the page was loaded again.
 * @type {number[] | null}
 */
let pendingScroll = null;

/** The findings may come after the place, and only then is the panel as long as it was. */
function restoreScroll() {
  for (const [index, top] of (pendingScroll ?? []).entries()) scrollers[index].scrollTop = top;
}

/** To give up a request is what stops its search. */
let lookingAhead = new AbortController();

async function lookAhead() {
  lookingAhead.abort();
  const { signal } = (lookingAhead = new AbortController());
  say("#outlook", place && panel.open ? "Looking for a win…" : null);
  if (!place || !panel.open) return;
  const sentence = await ask("outlook", place.trail, signal).catch(() => null);
  if (!signal.aborted) say("#outlook", sentence);
}

let isLeaving = false;

/** The address that the panel is about. */
let { pathname: shownPath, hash: shownHash } = location;

/** A move of the panel's shares its document with the entry before it, so Back alone would leave the page as it is. */
function onTraversal() {
  if (location.pathname !== shownPath) location.reload();
  else if (location.hash === shownHash && history.state?.advgen) onArrival();
}

function onArrival() {
  ({ pathname: shownPath, hash: shownHash } = location);
  showTold(null);
  queue = queue.then(arrive).then((stays) => void (isLeaving ||= !stays), showStopped);
}

// A browser has few connections to one server, so a hidden tab gives its own back.
let listening = new AbortController();

async function listen() {
  listening.abort();
  const { signal } = (listening = new AbortController());
  let query = "";
  while (!document.hidden && !signal.aborted) {
    try {
      /** @type {News} */
      const news = await (await fetch(`/.advgen/news${query}`, { signal })).json();
      if (news.good !== builtBy && !news.stoppers.length) {
        await queue;
        latestBuild = news.good;
        if (!isLeaving && !(place && (await go("Stay", place.wanted ?? place.trail)))) location.reload();
        return;
      }
      if (part("#notice").classList.contains("stopped")) say("#notice", null);
      showNews(news);
      if (!query) restoreScroll();
      query = `?after=${news.id}`;
    } catch {
      // Leaving the page ends a request too, so the server gets a moment to prove that it is gone.
      await new Promise((wake) => setTimeout(wake, 500));
      if (!signal.aborted) await fetch("/.advgen/preview.js", { method: "HEAD" }).catch(showStopped);
      query = "";
    }
  }
}

/** @type {(event: MouseEvent) => void} */
function noteClick({ target }) {
  const link = target instanceof Element ? target.closest("a") : null;
  if (!link) return;
  toldKeeper.disconnect();
  const words = link.closest(".compass") ? link.textContent : (link.getAttribute("aria-label") ?? link.textContent);
  keep("clicked", words?.trim().replace(/\s+/g, " "));
}

setUpPanel();
panel.addEventListener("toggle", () => void queue.then(() => lookAhead()));
part("#return").onclick = () => void go("Stay", recallOnce("own"), { isMove: true });
addEventListener("popstate", onTraversal);
document.addEventListener("click", noteClick, true);
document.addEventListener("visibilitychange", listen);
addEventListener("hashchange", () => /^(#1\.|$)/.test(location.hash) && onArrival());
addEventListener("pageshow", (event) => event.persisted && onArrival());
onArrival();
void listen();
