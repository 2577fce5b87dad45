// Clusters as they appear in a binding's row.

const CHIPS_SHOWN = 8;

function clusterLink(className, name, ...rest) {
  return link(className, { tab: "bindings", cluster: name, search: "" }, name, ...rest);
}

// Each entry starts with a cluster's name.
function chips(entries, chip) {
  const [shown, rest] = unfolded(entries, CHIPS_SHOWN, ([name]) => name);
  const more = button("chip soft", () => {
    const added = rest.map(chip);
    more.replaceWith(...added);
    added[0].focus();
  }, `${number(rest.length)} more`);
  return [shown.map(chip), rest.length > 0 && more];
}

function shareChips(tone, shares) {
  const count = (replicas) => replicas > 0 && element("b", "", ` ${number(replicas)}`);
  return chips([...shares], ([name, replicas]) => clusterLink(`chip ${tone}`, name, count(replicas)));
}

function labelledChips(label, tone, flat) {
  return flat?.length > 0 && element("div", "", soft(`${label} `), shareChips(tone, sharesOf(flat)));
}
