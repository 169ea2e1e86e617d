// Live reload and the author's panel. All that comes from the game is set as text, never as HTML.
(() => {
  const builtBy = Number(document.currentScript.dataset.build);
  const page = location.pathname.slice(1);

  // A shadow root keeps the game's styles and ours apart.
  const host = document.createElement("advgen-preview");
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = `
    <style>
      :host { display: block; height: 3rem; font: 14px/1.5 system-ui, sans-serif; color-scheme: dark; }
      #panel, #errors, #notice { position: fixed; z-index: 2147483647; box-sizing: border-box; color: #eef1f5; }
      #panel { right: 8px; bottom: 8px; max-width: min(40rem, 100vw - 16px); max-height: 70vh; overflow: auto;
               padding: 6px 12px; border: 1px solid #59636f; border-radius: 8px; background: #252c36; }
      #errors { inset: 0; overflow: auto; padding: 1rem 1.5rem; background: #260f11f5; }
      #notice { inset: 0 0 auto; margin: 0; padding: 8px 16px; background: #27507c; cursor: pointer; }
      summary { cursor: pointer; }
      p, form { margin: 6px 0; }
      pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px; }
    </style>
    <p id="notice" role="status" hidden></p>
    <details id="panel">
      <summary><b id="vertex">Preview</b> <span id="count"></span></summary>
      <p id="source"></p>
      <p id="held"></p>
      <form>
        <label>Jump to <input name="vertex" list="vertexes" required autocomplete="off"></label>
        <datalist id="vertexes"></datalist>
        <button>Go</button>
      </form>
      <pre id="warnings"></pre>
    </details>
    <div id="errors" role="alert" hidden><h2>The game does not build</h2><pre></pre></div>`;
  document.documentElement.append(host);

  /** @type {(selector: string) => HTMLElement} */
  const part = (selector) => root.querySelector(selector);

  /** @type {(route: string, query?: Record<string, string | number>, signal?: AbortSignal) => Promise<any>} */
  const ask = async (route, query = {}, signal = undefined) =>
    (await fetch(`/.advgen/${route}?${new URLSearchParams(query)}`, { signal })).json();

  function showNotice() {
    const notice = {
      "#advgen-moved": "The state that you were in is gone. This is the nearest one at the same vertex.",
      "#advgen-lost": "No player can reach that vertex any more, so you are back at the start.",
    }[location.hash];
    if (!notice) return;
    Object.assign(part("#notice"), { textContent: notice, hidden: false, onclick: () => part("#notice").remove() });
    history.replaceState(null, "", location.pathname);
  }

  async function showPlace() {
    const place = await ask("place", { page });
    if (!place) return;
    part("#vertex").textContent = (place.isMessage ? "On the way to " : "") + place.vertex;
    part("#source").textContent = `${place.file}:${place.line}`;
    part("#held").textContent = `Holding: ${place.held.join(", ") || "nothing"}`;
  }

  function setUpPanel() {
    const [panel, input] = [part("#panel"), part("input")];
    /** @type {Promise<string[]> | undefined} */
    let names;
    const loadNames = () => (names ??= ask("vertexes"));
    panel.ontoggle = async () => {
      sessionStorage.advgenPanel = panel.open ? "open" : "";
      if (!panel.open || part("datalist").children.length) return;
      for (const name of await loadNames()) part("datalist").append(new Option(name));
    };
    panel.open = Boolean(sessionStorage.advgenPanel);
    input.oninput = () => input.setCustomValidity("");
    part("form").onsubmit = async (event) => {
      event.preventDefault();
      const vertex = input.value.trim().toLowerCase();
      input.setCustomValidity((await loadNames()).includes(vertex) ? "" : "No player can reach a vertex of that name.");
      if (input.reportValidity()) location.href = `/.advgen/jump?${new URLSearchParams({ vertex, page })}`;
    };
  }

  // A browser has few connections to one server, so a hidden tab gives its own back.
  let listening = new AbortController();

  async function listen() {
    listening.abort();
    const { signal } = (listening = new AbortController());
    let query = {};
    while (!document.hidden && !signal.aborted) {
      try {
        const news = await ask("news", query, signal);
        if (news.good !== builtBy && !news.errors.length) return location.reload();
        part("#errors").hidden = !news.errors.length;
        part("#errors pre").textContent = news.errors.join("\n\n");
        const warnings = [...news.warnings, ...(news.findings ?? [])];
        const isPlayer = news.format === "player";
        const idle = isPlayer ? "To check this game, run advgen check." : news.findings ? "No findings." : "Checking…";
        part("#warnings").textContent = warnings.join("\n\n") || idle;
        part("form").hidden = isPlayer;
        part("#count").textContent = warnings.length ? `⚠ ${warnings.length}` : "";
        query = { after: news.id };
      } catch {
        await new Promise((wake) => setTimeout(wake, 1000));
      }
    }
  }

  showNotice();
  showPlace();
  setUpPanel();
  listen();
  document.addEventListener("visibilitychange", listen);
})();
