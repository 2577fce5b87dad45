// The tabs and their table. Only a page of rows is ever built, however many there are.
//
// A tab has `rows`, their usual `order`, the `words` that a search looks in, whether a row `concerns` a cluster, and
// `columns`. A column with a `key` can be sorted by.

const tabs = new Map([
  ...(data.eachFailure ? [["failures", failuresTab]] : []),
  ["clusters", clustersTab], ["bindings", bindingsTab], ["moves", movesTab], ["unplaced", unplacedTab],
]);

function sorted(tab, rows) {
  const column = tab.columns.find(({ label, key }) => key && label === view.sort);
  if (!column) return tab.order ? rows.toSorted(tab.order) : rows;
  const sign = view.order === "descending" ? -1 : 1;
  const keyed = rows.map((row) => [column.key(row), row]);
  return keyed.sort(([a], [b]) => sign * (typeof a === "string" ? collate(a, b) : a - b)).map(([, row]) => row);
}

// Names are first sorted from A, and numbers from the highest.
function heading({ label, key, wide }, at, someRow) {
  if (!key) return element("th", wide ? "wide fixed" : "fixed", label);
  const isSorted = view.sort === label;
  const ascends = isSorted ? view.order === "descending" : typeof key(someRow) === "string";
  const sorter = link("", { sort: label, order: ascends ? "" : "descending" }, label);
  const cell = element("th", wide && "wide", Object.assign(sorter, { id: `sort-${at}` }));
  if (isSorted) cell.ariaSort = view.order === "descending" ? "descending" : "ascending";
  return cell;
}

function cellOf(column, row) {
  const content = present([column.cell(row)]);
  const cell = element("td", present([column.wide && "wide", !content.length && "blank"]).join(" "), content);
  cell.dataset.label = column.label;
  return cell;
}

function tabLink(name, count) {
  const failure = name === "failures" ? "" : view.failure;
  const anchor = link("", { tab: name, failure }, tabs.get(name).label, badge(["soft", number(count)]));
  return Object.assign(anchor, { id: `tab-${name}`, ariaCurrent: name === view.tab ? "page" : null });
}

function showTabs(found) {
  const scope = element("span", "scope", view.failure ? `Without ${view.failure}:` : "Before any failure:");
  const links = [...found].map(([name, rows]) => tabLink(name, rows.length));
  fill("tabs", data.eachFailure ? [links[0], element("div", "", scope, links.slice(1))] : links);
  fill("chosen", view.cluster && link("chip accent", { cluster: "" }, `Only cluster ${view.cluster} ✕`));
}

function whyNoRows(tab, found) {
  if (!view.terms.length && !view.cluster) return tab.empty;
  const others = [...found].filter(([, rows]) => rows.length);
  if (!others.length) return "Nothing matches.";
  const links = others.map(([name, rows]) => link("chip accent", { tab: name }, `${tabs.get(name).label} ${number(rows.length)}`));
  return [`No match in ${tab.label}. See `, links];
}

// Rows become cards when their columns would not fit side by side.
function fitTable() {
  const table = byId("table");
  table.classList.remove("cards");
  table.classList.toggle("cards", table.offsetWidth > table.parentNode.clientWidth);
}

function showTable(limit) {
  const found = new Map([...tabs].map(([name, each]) => [name, matching(each)]));
  const tab = tabs.get(view.tab);
  const rows = sorted(tab, found.get(view.tab));
  const shown = rows.slice(0, limit);
  const columns = tab.columns.filter((column) => column.isShown?.() ?? true);
  showTabs(found);
  fill("head", rows.length > 0 && element("tr", "", columns.map((column, at) => heading(column, at, rows[0]))));
  fill("rows", shown.map((row) => element("tr", "", columns.map((column) => cellOf(column, row)))));
  fill("status", rows.length ? `${number(shown.length)} of ${number(rows.length)}` : whyNoRows(tab, found));
  byId("more").hidden = shown.length === rows.length;
  byId("legend").hidden = tab !== clustersTab || !rows.length;
  fitTable();
}
