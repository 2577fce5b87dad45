// The title, the verdict and the tiles. They speak of one scenario, or of the ranking, and never of both.

function tile(target, label, figure, remark) {
  return link("tile", { cluster: "", search: "", ...target }, soft(label), element("strong", "", figure), small(remark));
}

const toned = (tone, count) => element("b", tone, number(count));

function fleetShare(clusters, side, resource) {
  const total = (field) => sum(clusters.map((cluster) => cluster[side]?.[field][resource] ?? 0));
  return total("size") ? percent(total("used") / total("size")) : null;
}

function verdictOn({ clusters, bindings, unplaced }) {
  const broken = unplaced.filter((binding) => binding.unplaced.newly).length;
  const overfilled = clusters.filter(isOverfilled).length;
  const stuck = sum(bindings.filter((binding) => !binding.moved).map((binding) => replicasIn(binding.stuck)));
  if (broken) return ["bad", `${counted(broken, "binding")} would no longer fit.`];
  if (overfilled) return ["bad", `${counted(overfilled, "cluster")} would be filled past 100%.`];
  if (unplaced.length) return ["warn", `${counted(unplaced.length, "binding")} would stay unplaced.`];
  return stuck ? ["warn", `Everything is placed, but ${counted(stuck, "replica")} would stay stuck.`] : ["good", "Everything fits."];
}

function replicaTile({ bindings }, kind, tone, remark) {
  const replicas = sum(bindings.map((binding) => replicasIn(binding[kind])));
  return replicas > 0 && tile({ tab: "bindings", search: kind }, `Replicas ${kind}`, toned(tone, replicas), remark);
}

function scenarioSummary(scenario) {
  const { title, hasPast, clusters, bindings, moves, unplaced } = scenario;
  const verdict = verdictOn(scenario);
  const first = moves.filter((move) => !move.was?.length).length;
  const missing = sum(unplaced.map((binding) => binding.unplaced.missing));
  const size = (side) => number(clusters.filter((cluster) => cluster[side]).length);
  const crowded = clusters.filter((cluster) => fullest(cluster.after) >= CROWDED).length;
  const tone = unplaced.length ? verdict[0] : "good";
  const ofAll = `of ${counted(bindings.length, "binding")}`;
  const tiles = [
    tile({ tab: "unplaced" }, "Unplaced", toned(tone, unplaced.length), `${counted(missing, "replica")} missing`),
    hasPast
      ? tile({ tab: "moves" }, "Moved", number(moves.length - first), first ? `and ${number(first)} newly placed` : ofAll)
      : tile({ tab: "bindings" }, "Placed", number(bindings.filter((binding) => binding.moved).length), ofAll),
    replicaTile(scenario, "stuck", "bad", "reported in the input"),
    replicaTile(scenario, "leaving", "warn", "until moves end"),
    tile({ tab: "clusters" }, "Clusters", fromTo(size("before"), size("after")), `${number(crowded)} at 90% or more`),
    data.resources.slice(0, 2).map((resource) => tile({ tab: "clusters" }, `${resourceLabel(resource)} in use`,
      fromTo(fleetShare(clusters, "before", resource), fleetShare(clusters, "after", resource)), "across the fleet")),
  ];
  return { title, verdict, tiles };
}

function worstTile(label, tab, tone, measure) {
  const worst = failuresTab.rows().reduce((most, failure) => (measure(failure) > measure(most) ? failure : most));
  const count = measure(worst);
  if (!count) return tile({ tab: "failures" }, label, "0", "in any failure");
  return tile({ tab, failure: worst.name }, label, toned(tone, count), `without ${worst.name}`);
}

function rankingSummary() {
  const kind = data.eachFailure;
  const fatal = failuresTab.rows().filter((failure) => failure.broken.length).length;
  const verdict = fatal
    ? ["bad", `${number(fatal)} of ${counted(data.failures.length, `${kind} failure`)} would leave bindings unplaced.`]
    : ["good", `The fleet survives the loss of any one ${kind}.`];
  const tiles = [
    tile({ tab: "failures" }, "Not survived", toned(verdict[0], fatal), `of ${counted(data.failures.length, "failure")}`),
    worstTile("Most replicas lost", "unplaced", "bad", (failure) => failure.replicasLost),
    worstTile("Most bindings moved", "moves", "", (failure) => failure.moves.length),
    base.unplaced.length > 0 && tile({ tab: "unplaced" }, "Unplaced already", toned("warn", base.unplaced.length), "not counted here"),
  ];
  return { title: titleWith(`losing each ${kind} in turn`), verdict, tiles };
}

function showSummary() {
  const { title, verdict: [tone, sentence], tiles } = view.tab === "failures" ? rankingSummary() : scenarioSummary(view.scenario);
  document.title = `${title} · moorage`;
  fill("title", title);
  fill("verdict", element("span", tone, sentence));
  fill("tiles", tiles);
}
