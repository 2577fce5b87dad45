// The Unplaced tab: what is missing, what is left, and why.

const reasonWords = ({ unplaced }) => [`${unplaced.reason}: ${unplaced.message}`, unplaced.rejections];

function missing(binding) {
  const { missing, replicas } = binding.unplaced;
  return missing > 0 ? element("span", "figure", `${number(missing)} of ${number(replicas)}`) : stillRuns(binding) && "none";
}

function why({ unplaced }) {
  return [
    unplaced.inherited && element("p", "soft", "As decided before this failure:"),
    element("p", "", element("b", "", `${unplaced.reason}: `), unplaced.message),
    unplaced.rejections.map((line) => small(line)),
  ];
}

function whatIsLeft(binding) {
  const hasChanged = binding.changes || namesIn(binding.was).some((name) => view.scenario.lost.has(name));
  return [whereItRuns(binding), hasChanged && labelledChips("was on", "soft", binding.was)];
}

const unplacedTab = {
  label: "Unplaced",
  empty: "Every binding is placed.",
  rows: () => view.scenario.unplaced,
  order: ({ unplaced: a }, { unplaced: b }) => b.newly - a.newly || b.missing - a.missing,
  concerns: (binding, name) => lists(binding.was, name) || lists(binding.now, name),
  words: (b) => [bindingWords(b), reasonWords(b), namesIn(b.was), namesIn(b.now), leavingWords(b)],
  columns: [
    bindingColumn,
    { label: "Replicas missing", cell: missing, key: (binding) => binding.unplaced.missing },
    { label: "Runs on", cell: whatIsLeft },
    { label: "Why", cell: why, key: (binding) => binding.unplaced.reason, wide: true },
  ],
};
