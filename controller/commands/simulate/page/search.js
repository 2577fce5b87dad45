// Which rows of a tab the search and the chosen cluster leave.

const haystackOf = (words) => present(words).join("\n").toLowerCase();
const termsIn = (...words) => view.terms.filter((term) => haystackOf(words).includes(term)).length;

function matching(tab) {
  tab.haystacks ??= new WeakMap();
  const matches = (row) => {
    if (!tab.haystacks.has(row)) tab.haystacks.set(row, haystackOf(tab.words(row)));
    return view.terms.every((term) => tab.haystacks.get(row).includes(term));
  };
  const rows = view.cluster ? tab.rows().filter((row) => tab.concerns(row, view.cluster)) : tab.rows();
  return view.terms.length ? rows.filter(matches) : rows;
}

// The few of a list to show, and the rest. The best matches come first, so that they are not folded away.
function unfolded(items, most, wordsOf) {
  const scoreOf = (words) => (words === view.cluster ? view.terms.length + 1 : termsIn(words));
  const scored = items.map((item) => [scoreOf(wordsOf(item)), item]);
  const ordered = scored.sort(([a], [b]) => b - a).map(([, item]) => item);
  return [ordered.slice(0, most), ordered.slice(most)];
}
