// The data of report_data.py. A scenario is the fleet as simulated, or the same after one of the failures.

const data = JSON.parse(byId("data").textContent);
const REMOVED = -1;

// Placements stay flat until a row needs them as a map of replicas by cluster.
function sharesOf(flat = []) {
  const shares = new Map();
  for (let at = 0; at < flat.length; at += 2) shares.set(data.names[flat[at]], flat[at + 1]);
  return shares;
}

function changed(was = [], changes = []) {
  if (!was.length || !changes.length) return was.length ? was : changes;
  const replicas = new Map();
  for (const flat of [was, changes]) for (let at = 0; at < flat.length; at += 2) replicas.set(flat[at], flat[at + 1]);
  return [...replicas].filter(([, count]) => count !== REMOVED).flat();
}

const clusterNumbers = new Map(data.names.map((name, at) => [name, at]));
const namesIn = (flat = []) => flat.filter((_, at) => at % 2 === 0).map((cluster) => data.names[cluster]);
const replicasIn = (flat = []) => sum(flat.filter((_, at) => at % 2 === 1));

function lists(flat = [], name) {
  const wanted = clusterNumbers.get(name);
  return flat.some((value, at) => at % 2 === 0 && value === wanted);
}

function replicasPerCluster(placements) {
  const totals = new Map();
  for (const flat of placements.filter(Boolean)) {
    for (const [name, replicas] of sharesOf(flat)) totals.set(name, (totals.get(name) ?? 0) + replicas);
  }
  return totals;
}

function scenarioOf(title, clusters, fates) {
  const bindings = fates.map((fate) => ({ ...fate, now: changed(fate.was, fate.changes) }));
  const [stuck, leaving] = ["stuck", "leaving"].map((kind) => replicasPerCluster(bindings.map((b) => b[kind])));
  // With nothing placed before, a first placement is no news.
  const hasPast = bindings.some((binding) => binding.was?.length);
  return {
    title,
    hasPast,
    bindings,
    clusters: clusters.map((each) => ({ ...each, stuck: stuck.get(each.name), leaving: leaving.get(each.name) })),
    lost: new Set(clusters.filter((cluster) => !cluster.after).map((cluster) => cluster.name)),
    moves: hasPast ? bindings.filter((binding) => binding.moved) : [],
    unplaced: bindings.filter((binding) => binding.unplaced),
  };
}

const titleWith = (words) => capitalised(present([data.scenario, words]).join(", ") || "what runs where");
const beforeFailures = data.eachFailure && `before any ${data.scenario && "other "}failure`;
const base = scenarioOf(titleWith(beforeFailures), data.clusters, data.bindings);

function clusterAfter(cluster, isLost, shift) {
  const { after: before, name, region, nodes } = cluster;
  if (isLost || !shift) return { name, region, before, after: isLost ? null : before, nodes: isLost ? null : nodes };
  const used = Object.keys(shift.size).map((each) => [each, Math.max(0, (before.used[each] ?? 0) + (shift.used[each] ?? 0))]);
  const after = { size: shift.size, used: Object.fromEntries(used), bindings: before.bindings + shift.bindings };
  return { name, region, before, after, nodes: shift.nodes };
}

function bindingAfter(binding, fate) {
  const { key, now: was, ready, notRunning, stuck, standing } = binding;
  const unplaced = binding.unplaced && { ...binding.unplaced, newly: false, already: true, inherited: true };
  return { key, was, ready, notRunning, stuck, ...(fate ?? { unplaced, standing }) };
}

function afterFailure(failure) {
  const lost = new Set(failure.lost);
  const shifts = new Map(failure.shifts.map((shift) => [shift.name, shift]));
  const fates = new Map(failure.bindings.map((fate) => [fate.key, fate]));
  return scenarioOf(
    titleWith(`${data.scenario ? "then " : ""}without ${data.eachFailure} ${failure.name}`),
    base.clusters.filter((each) => each.after).map((each) => clusterAfter(each, lost.has(each.name), shifts.get(each.name))),
    base.bindings.map((binding) => bindingAfter(binding, fates.get(binding.key))),
  );
}

const failuresByName = new Map(data.failures.map((failure) => [failure.name, {
  ...failure,
  broken: failure.bindings.filter((fate) => fate.unplaced?.newly),
  moves: failure.bindings.filter((fate) => fate.moved),
}]));

// Only the last failure that was opened is kept whole.
let opened = {};

function scenarioFor(name) {
  if (!failuresByName.has(name)) return base;
  if (opened.name !== name) opened = { name, scenario: afterFailure(failuresByName.get(name)) };
  return opened.scenario;
}
