// The Bindings tab: where each one ends up, and what its clusters reported.

// One that may not move keeps its share of a lost cluster, where nothing runs.
const runningShares = (binding) => [...sharesOf(binding.now)].filter(([name]) => !view.scenario.lost.has(name));
const replicasRunning = (binding) => sum(runningShares(binding).map(([, replicas]) => replicas));
const stillRuns = (binding) => !binding.unplaced.missing && runningShares(binding).length > 0;

function unplacedBadge(binding) {
  const { newly, already } = binding.unplaced;
  if (stillRuns(binding)) return ["warn", already ? "still not as asked" : "runs, but not as asked"];
  return newly ? ["bad", "no longer fits"] : ["warn", already ? "unplaced before too" : "unplaced"];
}

const bindingBadges = (binding) => [
  binding.unplaced && unplacedBadge(binding),
  binding.moved && view.scenario.hasPast && !binding.was?.length && ["good", "new"],
  binding.standing && ["soft", binding.standing],
  ...(binding.marks ?? []).map((mark) => ["warn", mark]),
].filter(Boolean);

const bindingWords = (binding) => [binding.key, bindingBadges(binding).map(([, text]) => text)];
const leavingWords = ({ leaving }) => leaving && ["leaving", namesIn(leaving)];

const bindingColumn = {
  label: "Binding",
  cell: (binding) => [element("span", "name", binding.key), bindingBadges(binding).map(badge)],
  key: (binding) => binding.key,
};

function whereItRuns(binding) {
  const shares = runningShares(binding);
  return [shares.length ? shareChips("", shares) : soft("nowhere"), labelledChips("leaving", "warn", binding.leaving)];
}

const readyWords = ({ ready }) => ready && (ready.includes("/") ? `${ready} ready` : ready);

function reported(binding) {
  const { notRunning, stuck } = binding;
  const ready = binding.ready && element("b", notRunning ? "warn" : "good", readyWords(binding));
  return [ready, labelledChips("stuck on", "bad", stuck), notRunning && small(notRunning)];
}

const bindingsTab = {
  label: "Bindings",
  empty: "The input holds no bindings.",
  rows: () => view.scenario.bindings,
  order: (a, b) => collate(a.key, b.key),
  concerns: (b, name) => [view.scenario.lost.has(name) ? b.was : b.now, b.leaving, b.stuck].some((flat) => lists(flat, name)),
  words: (b) => [
    bindingWords(b), runningShares(b).map(([name]) => name), leavingWords(b),
    readyWords(b), b.notRunning, b.stuck && ["stuck on", namesIn(b.stuck)],
  ],
  columns: [
    bindingColumn,
    { label: "Runs on", cell: whereItRuns, wide: true },
    {
      label: "Reported in the input",
      isShown: () => base.bindings.some((binding) => binding.ready || binding.stuck),
      cell: reported,
      key: (binding) => replicasIn(binding.stuck) + Boolean(binding.notRunning),
      wide: true,
    },
    {
      label: "Replicas",
      cell: (binding) => replicasRunning(binding) > 0 && number(replicasRunning(binding)),
      key: replicasRunning,
    },
  ],
};
