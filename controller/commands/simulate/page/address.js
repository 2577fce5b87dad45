// What is shown is written after the # of the address, so that links, Back and a reload all work.

const ADDRESS_PARTS = ["tab", "failure", "cluster", "search", "sort", "order"];

// The address that is drawn and its parts, with the search's terms and the scenario that they name.
const view = {};

function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const name of ADDRESS_PARTS) view[name] = parts.get(name) ?? "";
  if (!failuresByName.has(view.failure) || view.tab === "failures") view.failure = "";
  view.address = location.hash;
  view.terms = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  view.scenario = scenarioFor(view.failure);
}

function addressWith(changes) {
  const parts = { ...view, ...changes };
  return `#${new URLSearchParams(ADDRESS_PARTS.filter((name) => parts[name]).map((name) => [name, parts[name]]))}`;
}

// A link to a tab. It keeps the failure, the cluster and the search unless told otherwise.
function link(className, changes, ...children) {
  return Object.assign(element("a", className, ...children), { href: addressWith({ sort: "", order: "", ...changes }) });
}
