// The Moves tab: what each cluster loses and gains.

// As [cluster, replicas before, replicas after].
function changesOf(move) {
  const was = sharesOf(move.was);
  return [...sharesOf(move.changes)].map(([name, now]) => [name, was.get(name) ?? REMOVED, now]);
}

const growth = ([, was, now]) => Math.max(now, 0) - Math.max(was, 0);
const replicasAdded = (move) => sum(changesOf(move).map((change) => Math.max(growth(change), 0)));

function changeChips(move, gaining) {
  return chips(changesOf(move).filter(([, was, now]) => now > was === gaining), (change) => {
    const [name, was, now] = change;
    const amount = growth(change) !== 0 && element("b", "", ` ${gaining ? "+" : "−"}${number(Math.abs(growth(change)))}`);
    const course = was > 0 && now > 0 && soft(` (${number(was)} → ${number(now)})`);
    return clusterLink(`chip ${gaining ? "accent" : "warn"}`, name, amount, course);
  });
}

const movesTab = {
  label: "Moves",
  empty: "Nothing moves.",
  rows: () => view.scenario.moves,
  order: (a, b) => !a.was?.length - !b.was?.length,
  concerns: (move, name) => lists(move.changes, name),
  words: (move) => [bindingWords(move), namesIn(move.changes), leavingWords(move)],
  columns: [
    bindingColumn,
    { label: "From", cell: (move) => [changeChips(move, false), labelledChips("leaving", "warn", move.leaving)], wide: true },
    { label: "To", cell: (move) => changeChips(move, true), wide: true },
    { label: "Replicas added", cell: (move) => number(replicasAdded(move)), key: replicasAdded },
  ],
};
