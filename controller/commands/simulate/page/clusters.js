// The Clusters tab: how full each one is, before and after.

const CROWDED = 0.9;

const toneOf = (share) => (share > 1 ? "bad" : share >= CROWDED ? "warn" : "");
const shareOf = (use, resource) => (use?.size[resource] ? use.used[resource] / use.size[resource] : null);
const fullest = (use) => Math.max(-1, ...data.resources.map((resource) => shareOf(use, resource) ?? -1));
const isOverfilled = ({ before, after }) => fullest(after) > Math.max(1, fullest(before));

function bar(before, after) {
  const [was, now] = [Math.min(before ?? 0, 1), Math.min(after ?? 0, 1)];
  const parts = [["kept", Math.min(was, now)], [now > was ? `gained ${toneOf(after)}` : "freed", Math.abs(now - was)]];
  return element("div", "bar", parts.map(([kind, width]) => {
    const part = element("span", kind);
    part.style.width = `${width * 100}%`;
    return part;
  }));
}

// Such as "6 → 8 of 20 cores". The size is told twice only if it changes.
function amounts({ before, after }, resource) {
  const sides = [before, after].filter((use) => use?.size[resource]);
  const [unit, suffix] = unitFor(resource, sides.at(-1).size[resource]);
  const course = (field) => [...new Set(sides.map((use) => number(use[field][resource] / unit)))].join(" → ");
  return `${course("used")} of ${course("size")}${suffix}`;
}

function gauge(cluster, resource) {
  const [before, after] = [shareOf(cluster.before, resource), shareOf(cluster.after, resource)];
  if (before === null && after === null) return null;
  const label = fromTo(percent(before), percent(after), toneOf(after));
  return element("div", "gauge", label, bar(before, after), small(amounts(cluster, resource)));
}

function largestNodes({ nodes, after }) {
  if (!nodes) return after && soft("not known");
  const words = (node) => Object.entries(node).map(([resource, amount]) => quantity(resource, amount)).join(", ");
  return nodes.length ? nodes.map((node) => element("div", "figure", words(node))) : element("span", "warn", "none");
}

const clusterBadges = (cluster) => [
  !cluster.after && ["bad", "lost"],
  !cluster.before && ["good", "new"],
  cluster.stuck > 0 && ["bad", `${number(cluster.stuck)} stuck`],
  cluster.leaving > 0 && ["warn", `${number(cluster.leaving)} leaving`],
].filter(Boolean);

const clustersTab = {
  label: "Clusters",
  empty: "The input holds no clusters.",
  rows: () => view.scenario.clusters,
  order: (a, b) => !b.after - !a.after || fullest(b.after) - fullest(a.after),
  concerns: (cluster, name) => cluster.name === name,
  words: (cluster) => [cluster.name, cluster.region, clusterBadges(cluster).map(([, text]) => text)],
  columns: [
    {
      label: "Cluster",
      cell: (cluster) => [clusterLink("name", cluster.name), clusterBadges(cluster).map(badge), small(cluster.region)],
      key: (cluster) => cluster.name,
    },
    ...data.resources.map((resource) => ({
      label: resourceLabel(resource),
      cell: (cluster) => gauge(cluster, resource),
      key: (cluster) => shareOf(cluster.after, resource) ?? -1,
    })),
    {
      label: "Largest free node",
      isShown: () => base.clusters.some((cluster) => cluster.nodes),
      cell: largestNodes,
      key: ({ nodes }) => (nodes ? nodes[0]?.cpu ?? 0 : -1),
    },
    {
      label: "Bindings",
      cell: ({ before, after }) => fromTo(before && number(before.bindings), after && number(after.bindings)),
      key: (cluster) => cluster.after?.bindings ?? -1,
    },
  ],
};
