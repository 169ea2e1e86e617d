// Clicks the same links in both formats, and stops at the first page that differs.
async (folder, choices) => {
  const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));
  const frames = ["pages", "player"].map((format) => {
    return Object.assign(document.createElement("iframe"), { src: `${folder}/${format}/index.html` });
  });
  document.body.replaceChildren(...frames);
  await Promise.all(frames.map((frame) => next(frame, "load")));

  const links = (frame) => [...frame.contentDocument.querySelectorAll("main a")];
  const shown = ({ contentDocument: page }) => {
    const markup = [page.querySelector("header")?.outerHTML, page.querySelector("main").innerHTML.trim()];
    return [page.title, [...page.body.classList], ...markup].join("\n").replace(/ href="([0-9a-f]{16}\.html|#1\.[\w-]*)"/g, " href");
  };
  const click = (frame, link) => {
    const done = new Promise((resolve) => {
      if (!link.getAttribute("href").startsWith("#")) next(frame, "load").then(resolve);
      else new MutationObserver(resolve).observe(link.closest("main"), { childList: true });
    });
    link.click();
    return done;
  };

  const seen = [];
  for (const choice of choices) {
    // The title pages differ, since the player's may offer a game that is under way.
    const isTitlePage = frames[0].contentWindow.location.pathname.endsWith("index.html");
    if (!isTitlePage) {
      const [pages, player] = frames.map(shown);
      if (pages !== player) return { seen, pages, player };
      seen.push(pages);
    }
    const at = choice % links(frames[0]).length;
    const linkIn = (frame) => (isTitlePage ? links(frame).findLast((link) => !link.closest(".plays")) : links(frame)[at]);
    await Promise.all(frames.map((frame) => click(frame, linkIn(frame))));
  }
  return { seen };
};
