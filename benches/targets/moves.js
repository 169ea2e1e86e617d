// Clicks through a site in a frame. Gives the milliseconds from each click until the next page is laid out.
async (site, count) => {
  const loaded = (frame) => new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  const frame = Object.assign(document.createElement("iframe"), { src: `${site}/index.html`, width: 390, height: 720 });
  document.body.replaceChildren(frame);
  await loaded(frame);
  const times = [];
  for (let move = 0; move <= count; move += 1) {
    const links = frame.contentDocument.querySelectorAll("main a");
    const link = links[move === 0 ? links.length - 1 : (move * 7919) % links.length];
    const shown = link.getAttribute("href").startsWith("#")
      ? new Promise((resolve) => new MutationObserver(resolve).observe(link.closest("main"), { childList: true }))
      : loaded(frame);
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    link.click();
    await shown;
    frame.contentDocument.body.getBoundingClientRect();
    times.push(performance.now() - began);
  }
  return times.slice(1);
};
