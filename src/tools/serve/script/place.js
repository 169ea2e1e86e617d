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

/** @type {(route: string, question: object) => Promise<any>} */
async function ask(route, question) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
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
 * Gives false if there is no such place.
 * @type {(wish: Wish, from?: Trail, note?: string) => Promise<boolean>}
 */
async function go(wish, from = place?.trail, note = undefined) {
  /** @type {Destination | null} */
  const to = await ask("go", { trail: from, wish });
  if (!to) return false;
  const wanted = to.is_provisional ? from : undefined;
  keep("next", { address: to.address, build: latestBuild, trail: to.trail, wanted, note: to.note ?? note });
  if (wish === "Stay") history.replaceState(null, "", to.address);
  else history.pushState(null, "", to.address);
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
    if (next.build !== builtBy && (await go("Stay", next.wanted ?? next.trail, next.note))) return false;
    place = next;
  } else if (isMissing && /[0-9a-f]{2,}\.html$/.test(pathname)) {
    const known = entry ?? last;
    return !(await go("Stay", known?.wanted ?? known?.trail, known ? undefined : "That page is gone, so this is the start."));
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
  void lookAhead(false);
  return true;
}

/** @type {(isFar: boolean) => Promise<void>} */
async function lookAhead(isFar) {
  const asked = place;
  part("#further").hidden = true;
  part("#outlook").textContent = asked && panel.open ? "Looking for a win…" : "";
  if (!asked || !panel.open) return;
  const [words, canLookFurther] = (await ask("outlook", { trail: asked.trail, is_far: isFar })) ?? ["", false];
  if (asked !== place) return;
  part("#outlook").textContent = words;
  part("#further").hidden = !canLookFurther;
}

let isLeaving = false;

function onArrival() {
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
  const words = link.closest(".compass") ? link.textContent : (link.getAttribute("aria-label") ?? link.textContent);
  keep("clicked", words?.trim().replace(/\s+/g, " "));
}

setUpPanel();
panel.addEventListener("toggle", () => void queue.then(() => lookAhead(false)));
part("#further").onclick = () => void lookAhead(true);
document.addEventListener("click", noteClick, true);
document.addEventListener("visibilitychange", listen);
addEventListener("hashchange", () => /^(#1\.|$)/.test(location.hash) && onArrival());
addEventListener("pageshow", (event) => event.persisted && onArrival());
onArrival();
void listen();
