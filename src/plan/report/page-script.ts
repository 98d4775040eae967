/** The page lays out this many entries at a time, so that filtering takes no longer in a large plan. */
export const PAGE_SIZE = 200;

export const PAGE_SCRIPT: string = `
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const entries = all(".entry").map((node) => ({ node, ...node.dataset, text: node.textContent.toLowerCase() }));
const [search, modules] = [byId("search"), byId("module")];
const pressed = (selector) => all(selector + "[aria-pressed=true]").map((button) => button.dataset);
let limit = ${PAGE_SIZE};

function filter() {
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  const kinds = pressed(".chip").map(({ kind }) => kind);
  const bars = pressed(".bar");
  const sections = new Set();
  let matches = 0;
  for (const { node, kind, module, type, text } of entries) {
    const isMatch =
      (kinds.length === 0 || kind.split(" ").some((each) => kinds.includes(each))) &&
      (!modules.value || module === modules.value) &&
      (bars.length === 0 || bars.some((bar) => bar.module === module || bar.type === type)) &&
      words.every((word) => text.includes(word));
    const isShown = isMatch && matches++ < limit;
    if (node.hidden === isShown) node.hidden = !isShown;
    if (isShown) sections.add(node.parentNode);
  }
  for (const section of all("section")) if (section.hidden === sections.has(section)) section.hidden = !section.hidden;
  byId("more").hidden = matches <= limit;
  byId("status").textContent = matches === 0 && entries.length > 0 ? "Nothing matches." : "Showing " + Math.min(matches, limit) + " of " + matches + " entries.";
}

function refilter() {
  limit = ${PAGE_SIZE};
  filter();
}

function step(by) {
  const shown = all(".entry:not([hidden]) > summary");
  const at = shown.indexOf(document.activeElement);
  if (at + by >= shown.length && !byId("more").hidden) return byId("more").click(), step(by);
  shown[at === -1 ? 0 : at + by]?.focus();
}

const keys = {
  "/": () => search.focus(),
  j: () => step(1),
  k: () => step(-1),
  e: () => byId("expand").click(),
  t: () => byId("theme").click(),
  Escape() {
    search.value = modules.value = "";
    search.blur();
    for (const button of all("[aria-pressed]")) button.ariaPressed = "false";
    refilter();
  },
};

search.oninput = modules.onchange = refilter;
for (const button of all("[aria-pressed]"))
  button.onclick = () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    refilter();
  };
byId("more").onclick = () => {
  limit *= 2;
  filter();
};
byId("expand").onclick = ({ target }) => {
  const isOpening = target.textContent === "Open all";
  for (const { node } of entries) node.open = isOpening;
  target.textContent = isOpening ? "Close all" : "Open all";
};
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
document.onkeydown = (event) => {
  const isTyping = event.target.matches("input, select") && event.key !== "Escape";
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
};
filter();
`;
