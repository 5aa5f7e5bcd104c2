// Sliders over the frames that B_explorer computed. `frames[d][s]` is at `x_d[d]` and `x_s[s]`.
const EXPLORER = `
<div class="controls">
  <label>Syntax: temperature <i>x<sub>d</sub></i> = <output></output>
    <span>cold <input type="range" name="deep"> hot</span></label>
  <label>Lexicon: temperature <i>x<sub>s</sub></i> = <output></output>
    <span>cold <input type="range" name="surface"> hot</span></label>
  <button type="button">Cool it down</button>
</div>
<figure class="speech"><figcaption>What it says</figcaption>
  <div class="sentences"></div><p class="choices"></p></figure>
<figure><figcaption>Neighbouring words</figcaption>
  <svg class="graph" viewBox="-100 -100 200 200" role="img" aria-label="The word graph"><g></g></svg></figure>
<figure><figcaption>The phase diagram</figcaption>
  <svg class="phase" viewBox="-16 0 200 200" role="img" aria-label="The phase diagram"></svg></figure>`;

function shape(parent, kind, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS(parent.namespaceURI, kind));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** Returns the function that moves the dot. */
function drawPhases(svg, frames) {
  const step = 180 / frames.length;
  const most = Math.max(...frames.flat().map((frame) => frame.information));
  const corner = (d, s) => ({ x: d * step, y: 180 - (s + 1) * step });
  frames.forEach((column, d) => column.forEach(({ information }, s) => {
    const fill = `hsl(202 80% ${96 - (66 * information) / most}%)`;
    shape(svg, "rect", { ...corner(d, s), width: step + 0.5, height: step + 0.5, fill });
  }));
  const middle = { "text-anchor": "middle" };
  shape(svg, "text", { x: 90, y: 194, ...middle }, "cold ← syntax → hot");
  shape(svg, "text", { x: -90, y: -6, transform: "rotate(-90)", ...middle }, "cold ← lexicon → hot");
  shape(svg, "text", { x: 135, y: 45, fill: "black", ...middle }, "babble");
  shape(svg, "text", { x: 35, y: 160, fill: "white", ...middle }, "pattern");
  const dot = shape(svg, "circle", { cx: step / 2, cy: step / 2, r: 6, fill: "#D55E00", stroke: "white" });
  return (d, s) => dot.setAttribute("transform", `translate(${Object.values(corner(d, s))})`);
}

/** Returns the function that draws the links, each of which is two words and a count. */
function drawWords(svg, words) {
  const at = (i, radius) => [Math.sin, Math.cos].map((f) => radius * f((2 * Math.PI * i) / words.length));
  words.forEach((word, i) => {
    const [x, y] = at(i, 90);
    shape(svg, "text", { x, y: y + 3, "text-anchor": "middle" }, word);
  });
  return (links) => {
    svg.firstChild.replaceChildren();
    for (const [a, b, count] of links) {
      const [[x1, y1], [x2, y2]] = [at(a, 79), at(b, 79)];
      shape(svg.firstChild, "line", { x1, y1, x2, y2, "stroke-width": 0.6 * count ** 0.6 });
    }
  };
}

for (const box of document.querySelectorAll(".explorer[data-frames]")) {
  const { words, x_d, x_s, frames } = JSON.parse(box.dataset.frames);
  box.innerHTML = EXPLORER;
  const sliders = [...box.querySelectorAll("input")];
  const place = drawPhases(box.querySelector(".phase"), frames);
  const link = drawWords(box.querySelector(".graph"), words);
  const hottest = frames.length - 1;
  let cooling;

  const show = () => {
    const [d, s] = sliders.map((slider) => slider.valueAsNumber);
    const { sentences, links, choices } = frames[d][s];
    box.querySelectorAll("output").forEach((output, i) => (output.value = [x_d[d], x_s[s]][i]));
    box.querySelector(".sentences").textContent = sentences.join("\n");
    box.querySelector(".choices").textContent =
      `Of ${words.length} words, about ${Math.round(choices)} could come next.`;
    place(d, s);
    link(links);
  };
  const moveTo = (step) => {
    for (const slider of sliders) Object.assign(slider, { max: hottest, value: step });
    show();
  };
  const cool = (step = hottest) => {
    clearTimeout(cooling);
    moveTo(step);
    if (step) cooling = setTimeout(cool, 450, step - 1);
  };

  moveTo(hottest);
  box.querySelector("button").addEventListener("click", () => cool());
  box.addEventListener("input", () => {
    clearTimeout(cooling);
    show();
  });

  // On the first page it cools by itself, once, when its sentences come into view.
  const watcher = new IntersectionObserver((sights) => {
    if (!sights.some((sight) => sight.isIntersecting)) return;
    watcher.disconnect();
    cooling = setTimeout(cool, 1000);
  }, { rootMargin: "0px 0px -100px" });
  for (const use of ["input", "click"]) box.addEventListener(use, () => watcher.disconnect());
  const onFirstPage = box.closest("#the-random-language-model");
  if (onFirstPage && !matchMedia("(prefers-reduced-motion)").matches) watcher.observe(box.querySelector(".sentences"));
}
