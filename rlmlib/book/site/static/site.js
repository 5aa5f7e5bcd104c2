// The switch for the code is stored, and also travels with each link, because some browsers give
// every local file a storage of its own.
const codeSwitch = document.getElementById("show-code");
let codeChoice = new URLSearchParams(location.search).get("code") ?? localStorage.getItem("code");

function foldCode() {
  localStorage.setItem("code", codeChoice);
  if (codeSwitch) codeSwitch.checked = codeChoice === "shown";
  for (const fold of document.querySelectorAll(".cell details.hide")) fold.open = codeChoice === "shown";
}

if (codeChoice) foldCode();
codeSwitch?.addEventListener("change", () => {
  codeChoice = codeSwitch.checked ? "shown" : "hidden";
  history.replaceState(null, "", `?code=${codeChoice}${location.hash}`);
  foldCode();
});
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  const elsewhere = link?.host === location.host && link.pathname !== location.pathname;
  if (codeChoice && elsewhere && location.protocol === "file:") link.search = `code=${codeChoice}`;
});

// The sidebar is taller than a screen, so it opens at this page.
addEventListener("load", () => {
  const sidebar = document.querySelector(".bd-sidebar-primary");
  const top = sidebar.querySelector("a.current")?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - 40) sidebar.scrollTop += top - innerHeight / 2;
});

// Of search results that tie, a glossary entry comes first, then a section, then a page of the manual.
if (window.Scorer) {
  Scorer.score = ([page, , anchor, , score]) =>
    score + (anchor ? (page === "manual/glossary" ? 0.8 : 0.4) : page.startsWith("manual/") ? 0.2 : 0);
}

// A phone shows no scroll bar, so a table that is wider than its box says so.
for (const table of document.querySelectorAll("article table")) {
  const box = table.closest(".text_html, .pst-scrollable-table-container");
  if (!box) continue;
  const watcher = new ResizeObserver(() => box.classList.toggle("scrolls", box.scrollWidth > box.clientWidth + 1));
  for (const each of [table, box]) watcher.observe(each);
}

// A figure opens at its full size, in a box that scrolls.
const enlarged = document.body.appendChild(document.createElement("dialog"));
enlarged.className = "enlarged";
enlarged.addEventListener("click", () => enlarged.close());
for (const figure of document.querySelectorAll(".cell_output img")) {
  const enlarge = () => {
    const close = Object.assign(document.createElement("button"), { textContent: "Close" });
    enlarged.replaceChildren(close, Object.assign(new Image(), { src: figure.src, alt: figure.alt }));
    enlarged.showModal();
  };
  figure.tabIndex = 0;
  figure.addEventListener("click", enlarge);
  figure.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // The same key would press Close.
    enlarge();
  });
}

// Formulas and figures change the page's height as they arrive, which would carry off an anchor.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.type === "navigate") document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
});
