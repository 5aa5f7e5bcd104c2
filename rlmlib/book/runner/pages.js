// Mark whatever is wider than its box, so that the style sheet can say that it scrolls.
const widths = new WeakMap();
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (widths.get(target) === target.clientWidth) continue; // The cue itself changes the height.
    widths.set(target, target.clientWidth);
    const mark = () => target.classList.toggle("scrolls", target.scrollWidth > target.clientWidth + 1);
    requestAnimationFrame(mark);
  }
});
document.querySelectorAll("pre, .wide, .formula").forEach((each) => watcher.observe(each));

// The choice to hide the code is stored, and also travels with each link: some browsers give
// every local file a storage of its own.
const box = document.getElementById("hide-code");
const pages = [...document.links].filter((link) => /^[^#:]+\.html/.test(link.getAttribute("href")));

function choose(code) {
  if (box) box.checked = code === "hidden";
  for (const link of pages) link.search = `code=${code}`;
  localStorage.setItem("code", code);
}

box?.addEventListener("change", () => {
  const code = box.checked ? "hidden" : "shown";
  history.replaceState(null, "", `?code=${code}${location.hash}`);
  choose(code);
});
const chosen = new URLSearchParams(location.search).get("code") ?? localStorage.getItem("code");
if (chosen) choose(chosen);
