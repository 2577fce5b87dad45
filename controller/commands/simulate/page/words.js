// Numbers and names as people read them.

const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (share === null ? null : `${Math.round(share * 100)}%`);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const collate = new Intl.Collator("en", { numeric: true }).compare;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

const RESOURCE_LABELS = new Map([["cpu", "CPU"], ["memory", "Memory"], ["pods", "Pods"]]);
const resourceLabel = (resource) => RESOURCE_LABELS.get(resource) ?? resource;

// The unit that suits an amount, as its size and its suffix.
function unitFor(resource, amount) {
  if (resource === "cpu") return [1000, amount === 1000 ? " core" : " cores"];
  if (!/memory|storage|hugepages/.test(resource)) return [1, ""];
  const power = Math.min(5, Math.floor(Math.log2(Math.max(amount, 1)) / 10));
  return [1024 ** power, ` ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`];
}

function quantity(resource, amount) {
  const [unit, suffix] = unitFor(resource, amount);
  return number(amount / unit) + suffix;
}
