// Draws the page whenever its address changes, and keeps the reader's place and focus.

const PAGE_ROWS = 100;

// Each entry of the history remembers how many rows it showed, and how far down.
const remember = (state, address) => history.replaceState({ ...history.state, ...state }, "", address);
const rowLimit = () => history.state?.limit ?? PAGE_ROWS;

// A scroll can end after a link is followed and before its view is drawn.
function rememberScroll() {
  if (location.hash === view.address) remember({ top: scrollY });
}

function draw() {
  const focused = document.activeElement;
  readAddress();
  if (!tabs.has(view.tab)) [view.tab] = tabs.keys();
  if (byId("search").value !== view.search) byId("search").value = view.search;
  showSummary();
  showTable(rowLimit());
  if (!focused.isConnected || focused.hidden) {
    const twin = focused.hidden ? null : byId(focused.id);
    (twin ?? byId("table")).focus({ preventScroll: true });
  }
}

function arrive() {
  draw();
  scrollTo(0, history.state?.top ?? 0);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

byId("search").oninput = ({ target }) => {
  remember({ limit: PAGE_ROWS, top: 0 }, addressWith({ search: target.value }));
  draw();
  scrollTo(0, Math.min(scrollY, byId("table").parentNode.offsetTop));
};
byId("more").onclick = () => {
  remember({ limit: rowLimit() * 3 });
  draw();
};
byId("theme").onclick = switchTheme;
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
};
addEventListener("click", rememberScroll);
addEventListener("scrollend", rememberScroll);
addEventListener("hashchange", arrive);
addEventListener("resize", fitTable);
history.scrollRestoration = "manual";
fill("time", data.time.replace("T", " ").replace("Z", " UTC"));
arrive();
