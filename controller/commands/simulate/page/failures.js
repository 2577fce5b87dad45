// The Failures tab: the ranking. Each row opens the other tabs as they would be after that failure.

const BINDINGS_SHOWN = 4;

function failureLink(className, failure, tab, ...children) {
  return link(className, { tab, failure: failure.name, cluster: "", search: "" }, ...children);
}

const survival = (failure) => (failure.broken.length ? ["bad", "not survived"] : ["good", "survived"]);
const casualtyWords = (binding) => [binding.key, reasonWords(binding)];
const moverWords = (move) => [move.key, move.marks];

function casualty(binding) {
  const [reason, rejections] = reasonWords(binding);
  const summary = element("summary", "", element("span", "name", binding.key), small(reason));
  const details = element("details", "", summary, rejections.map((line) => small(line)));
  details.open = termsIn(rejections) > 0;
  return details;
}

function mover({ key, marks }) {
  return element("span", marks ? "chip warn" : "chip", key, marks && `: ${marks.join(", ")}`);
}

// A few of the bindings, and links to the tab that has them all.
function sample(failure, tab, bindings, wordsOf, show) {
  if (!bindings.length) return soft("none");
  const [shown, rest] = unfolded(bindings, BINDINGS_SHOWN, wordsOf);
  const more = rest.length > 0 && failureLink("chip soft", failure, tab, `${number(rest.length)} more`);
  return [failureLink("accent", failure, tab, counted(bindings.length, "binding")), element("div", "", shown.map(show), more)];
}

const casualties = (failure) => sample(failure, "unplaced", failure.broken, casualtyWords, casualty);
const movers = (failure) => sample(failure, "moves", failure.moves, moverWords, mover);

function failureName(failure) {
  const name = failureLink("name", failure, failure.moves.length ? "moves" : "unplaced", failure.name);
  return [name, badge(survival(failure))];
}

const failuresTab = {
  label: "Failures",
  rows: () => [...failuresByName.values()],
  concerns: (failure, name) => failure.lost.includes(name),
  words: (failure) => [failure.name, survival(failure)[1], failure.broken.map(casualtyWords), failure.moves.map(moverWords)],
  columns: [
    { label: `Lost ${data.eachFailure}`, cell: failureName, key: (failure) => failure.name },
    { label: "Left unplaced", cell: casualties, key: (failure) => failure.broken.length, wide: true },
    { label: "Moved", cell: movers, key: (failure) => failure.moves.length, wide: true },
    { label: "Replicas lost", cell: (failure) => number(failure.replicasLost), key: (failure) => failure.replicasLost },
  ],
};
