// The music and the background, which stay outside <main> so that they outlast its pages.

/** A browser keeps this choice for all games on a site. */
const MUTED_KEY = "advgen muted";

const music = Object.assign(document.createElement("audio"), { loop: true });
const backdrop = Object.assign(document.createElement("div"), { className: "backdrop" });
let isMuted = withStorage((storage) => storage.getItem(MUTED_KEY)) === "true";

/** A browser plays nothing until the player has touched the page, so each click and key tries again. */
function playMusic() {
  // Where the music has controls, the player may have paused it.
  const isWaiting = music.paused && !(music.controls && music.played.length);
  if (music.isConnected && isWaiting) music.play().catch(() => {});
}

/** @type {(within: ParentNode) => void} */
function applyMute(within) {
  for (const media of within.querySelectorAll("audio")) media.muted = isMuted;
}

function toggleMute() {
  isMuted = !isMuted;
  withStorage((storage) => storage.setItem(MUTED_KEY, String(isMuted)));
  applyMute(document);
}

/** @type {(lasting: Lasting | undefined) => void} */
function showLasting(lasting) {
  if (!lasting?.music) {
    music.remove();
  } else if (!music.isConnected || music.getAttribute("src") !== lasting.music) {
    music.setAttribute("src", lasting.music);
    music.muted = isMuted;
    main.after(music);
    playMusic();
  }
  backdrop.remove();
  if (lasting?.backdrop) {
    backdrop.style.backgroundImage = `url(${JSON.stringify(lasting.backdrop)})`;
    main.after(backdrop);
  }
}
