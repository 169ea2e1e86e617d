// Lights the lines of the chosen place, and keeps the reader's place in view.

"use strict";

/** In a window narrower than this, a chart that is made to fit is too small to read. */
const NARROW_WINDOW = 700;

/**
 * A point of a chart, as shares of the chart's width and height, which no zoom changes.
 * @typedef {{ sheet: Element, across: number, down: number }} ChartPoint
 */

const zoomBar = /** @type {HTMLFormElement} */ (document.querySelector(".zoom"));
const sheets = [...document.querySelectorAll(".sheet")];

/** @returns {Element | null} The frame over the place that the address names. */
function chosenFrame() {
  const frame = document.getElementById(location.hash.slice(1));
  return frame?.matches(".sheet > div") ? frame : null;
}

function lightLines() {
  const frame = chosenFrame();
  // The preview's mark comes straight after the frame of its place.
  const place = frame?.id === "you" ? frame.previousElementSibling : frame;
  for (const element of document.querySelectorAll(".lit, .has-lit")) {
    element.classList.remove("lit", "has-lit");
  }
  if (!place) return;
  for (const element of document.querySelectorAll(`[data-ends~="${place.id}"]`)) {
    element.classList.add("lit");
    element.closest(".sheet")?.classList.add("has-lit");
  }
}

/** @returns {DOMPoint} The middle of the part of the window that the bar and the card leave free. */
function middleOfView() {
  const x = document.documentElement.clientWidth / 2;
  const card = chosenFrame()?.querySelector("aside")?.getBoundingClientRect();
  const bottom = card ? card.top : innerHeight;
  return new DOMPoint(x, (zoomBar.offsetHeight + bottom) / 2);
}

/**
 * @param {Element} sheet
 * @param {DOMPoint} inWindow
 * @returns {ChartPoint}
 */
function chartPoint(sheet, inWindow) {
  const area = sheet.getBoundingClientRect();
  return { sheet, across: (inWindow.x - area.left) / area.width, down: (inWindow.y - area.top) / area.height };
}

/**
 * @param {Element} element A box or a frame.
 * @returns {ChartPoint}
 */
function centreOf(element) {
  const area = element.getBoundingClientRect();
  const sheet = /** @type {Element} */ (element.closest(".sheet"));
  return chartPoint(sheet, new DOMPoint(area.left + area.width / 2, area.top + area.height / 2));
}

/** @param {ChartPoint} point */
function centreSideways({ sheet, across }) {
  const area = sheet.getBoundingClientRect();
  sheet.parentElement?.scrollBy(area.left + across * area.width - middleOfView().x, 0);
}

/** @param {ChartPoint} point */
function centre(point) {
  centreSideways(point);
  const area = point.sheet.getBoundingClientRect();
  scrollBy(0, area.top + point.down * area.height - middleOfView().y);
}

/** @returns {ChartPoint | null} The chosen place, or else what is in the middle of the view. */
function pointOfInterest() {
  const frame = chosenFrame();
  if (frame) return centreOf(frame);
  const middle = middleOfView();
  for (const sheet of sheets) {
    const point = chartPoint(sheet, middle);
    if (point.down >= 0 && point.down <= 1) return point;
  }
  return null;
}

function showChosenPlace() {
  lightLines();
  const frame = chosenFrame();
  if (frame) centre(centreOf(frame));
}

/**
 * A chart that is wider than the window may have nothing in its top left corner.
 * @param {Element} sheet
 */
function scrollToTopBox(sheet) {
  const centres = [...sheet.querySelectorAll(".spot > rect")].map(centreOf);
  // Of the boxes in the top row, the one nearest the middle shows most of the chart round it.
  centres.sort((a, b) => a.down - b.down || Math.abs(a.across - 0.5) - Math.abs(b.across - 0.5));
  centreSideways(centres[0]);
}

/** @param {Event} event */
function zoom(event) {
  const point = pointOfInterest();
  const button = /** @type {HTMLInputElement} */ (event.target);
  document.body.dataset.zoom = button.id;
  if (point) centre(point);
}

function start() {
  if (document.documentElement.clientWidth < NARROW_WINDOW) {
    const fullSize = /** @type {HTMLInputElement} */ (document.getElementById("full"));
    fullSize.checked = true;
    document.body.dataset.zoom = fullSize.id;
    sheets.forEach(scrollToTopBox);
  }
  showChosenPlace();
}

// From here on the script sets the zoom, so that it can measure the view before each change.
document.body.dataset.zoom = "fit";
zoomBar.addEventListener("change", zoom);
addEventListener("hashchange", showChosenPlace);
addEventListener("load", start);
