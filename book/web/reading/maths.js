// Formulas are set as they come into view, and the rest while the browser is idle. MathJax's own
// lazy loader would not break a formula again when a fold opens or a phone is turned.
import { all, make, siteUrl } from "../dom.js";

const BATCH = 12;
const HIDDEN_WIDTH = 600; // for a formula that is folded away, and may yet be printed
const SMALLEST = 0.8; // a formula that cannot be broken shrinks this far, and then scrolls

/** @typedef {{tex: string, display: boolean, slot: HTMLElement, width?: number}} Formula */
/** @type {WeakMap<Element, Formula>} */
const formulas = new WeakMap();
/** Formulas not yet set at their present width. @type {Set<Element>} */
const due = new Set();
/** @type {Set<Element>} */
const near = new Set();
/** @type {Promise<any> | undefined} */
let mathJax;
let work = Promise.resolve();
let waiting = false;

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    setNear();
  },
  { rootMargin: "800px 0px" },
);
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries)
    if (target.clientWidth && target.clientWidth !== formulas.get(target)?.width) due.add(target);
  setNear();
});

function loadMathJax() {
  const base = siteUrl("_static/web");
  const scope = /** @type {any} */ (window);
  scope.MathJax = {
    loader: {
      paths: { mathjax: `${base}/mathjax`, fonts: `${base}/@mathjax` },
      load: ["input/tex", "[tex]/boldsymbol", "output/chtml", "a11y/assistive-mml", "ui/safe"],
    },
    // A reader's code can print formulas, so TeX gets no way to links, styles or more packages.
    tex: { packages: { "[+]": ["boldsymbol"], "[-]": ["require", "autoload", "newcommand"] } },
    options: { safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none" } } },
    output: { displayOverflow: "linebreak", linebreaks: { inline: true } },
    startup: { typeset: false },
  };
  return new Promise((resolve, onerror) => {
    scope.MathJax.loader.failed = onerror;
    scope.MathJax.startup.pageReady = async () => resolve(scope.MathJax);
    document.head.append(make("script", { src: `${base}/mathjax/startup.js`, onerror }));
  }).catch((error) => {
    document.documentElement.classList.add("no-maths"); // which shows the TeX instead
    throw error;
  });
}

/**
 * A line should break between two formulas, rather than within one. MathJax would sooner fill the
 * line than take a good break, unless the other breaks lie deeper. So each formula gets braces.
 * @param {string} tex
 * @param {boolean} display
 */
function withBreaks(tex, display) {
  if (!display) return tex.replace(/\\q?quad\b/g, "\\goodbreak$&"); // There, braces allow no break.
  const opening = tex.includes("\\begin") ? "" : "{{"; // A table must see the width of the page.
  const closing = [opening && "}}"]; // what is owed at each level of nesting
  const marked = tex.replace(/\\text\{ ?(?:and|with) ?\}|\\[a-zA-Z]+|\\.|[{}&]/g, (token) => {
    if (/^(\{|\\left|\\begin)$/.test(token)) closing.push("");
    else if (/^(\}|\\right|\\end)$/.test(token)) return (closing.pop() ?? "") + token;
    else if (/^(&|\\\\|\\middle)$/.test(token)) return closing.splice(-1, 1, "") + token;
    else if (/^\\(q?quad|text\{.*)$/.test(token)) return `${closing.splice(-1, 1, "}}")}\\goodbreak${token}{{`;
    return token;
  });
  return `${opening}${marked} ${closing.join("")}`;
}

/** @param {Element[]} elements */
async function set(elements) {
  if (!elements.length) return;
  const MathJax = await (mathJax ??= loadMathJax());
  // Measure all, then change all: each switch between the two lays the page out again.
  const jobs = elements.flatMap((element) => {
    const formula = formulas.get(element);
    if (!formula || !due.delete(element) || !element.isConnected) return [];
    formula.width = element.clientWidth;
    const em = parseFloat(getComputedStyle(element).fontSize);
    const room = (formula.display && formula.slot.clientWidth) || HIDDEN_WIDTH;
    const options = { display: formula.display, em, ex: 0.442 * em, containerWidth: room - 2 };
    return [{ ...formula, element, options }];
  });
  const drawn = [];
  for (const { tex, display, options } of jobs)
    drawn.push(await MathJax.tex2chtmlPromise(withBreaks(tex, display), options));
  for (const [k, { slot, element }] of jobs.entries()) {
    slot.replaceChildren(drawn[k]);
    element.classList.add("is-set");
  }
  MathJax.startup.document.reset();
  MathJax.startup.document.updateDocument();
  fit(jobs.filter((job) => job.display).map((job) => job.slot));
}

/** @param {HTMLElement[]} slots */
function fit(slots) {
  const shares = slots.map((slot) => (slot.clientWidth + 1) / (slot.scrollWidth || 1));
  for (const [k, slot] of slots.entries()) {
    const scrolls = shares[k] < SMALLEST;
    if (shares[k] < 1 && !scrolls)
      /** @type {HTMLElement} */ (slot.firstChild).style.fontSize = `${99 * shares[k]}%`;
    slot.classList.toggle("scrolls", scrolls);
    if (scrolls) slot.tabIndex = 0;
    else slot.removeAttribute("tabindex");
  }
}

/** @param {() => Element[]} choose */
function enqueue(choose) {
  work = work.then(() => set(choose()));
  return work;
}

function setNear() {
  enqueue(() => [...near].filter((element) => due.has(element))).then(setWhenIdle);
}

function setWhenIdle() {
  if (waiting || !due.size) return;
  waiting = true;
  (window.requestIdleCallback ?? setTimeout)(async () => {
    await enqueue(() => [...due].slice(0, BATCH));
    waiting = false;
    setWhenIdle();
  });
}

/** Take charge of the formulas in a part of the page. @param {ParentNode} within */
export function typeset(within) {
  for (const element of all(".math, .proof-math", within)) {
    if (formulas.has(element)) continue;
    const display = element.tagName === "DIV";
    const texts = [...element.childNodes].filter((node) => node instanceof Text);
    const source = texts.map((node) => node.data).join("");
    const tex = source.trim().replace(/^\\[([]([^]*)\\[)\]]$/, "$1");
    const slot = make("span", { className: "formula" }, ...texts);
    slot.dataset.tex = tex;
    element.append(slot);
    formulas.set(element, { tex, display, slot });
    due.add(element);
    nearness.observe(element);
    if (display) widths.observe(element);
  }
}

/** Set every formula now, at its present width. */
export async function typesetAll() {
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  await nextFrame(); // in which any change of width is noticed
  do {
    await enqueue(() => [...due]);
    await document.fonts.ready;
    await nextFrame();
  } while (due.size);
}
