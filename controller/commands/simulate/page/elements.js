// Building the page. Children go through append(), which makes strings into text. Nothing parses markup.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter(Boolean);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...present(children));
  return node;
}

function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}

const fill = (id, ...children) => byId(id).replaceChildren(...present(children));
const soft = (...children) => element("span", "soft", ...children);
const small = (...children) => element("small", "", ...children);
const badge = ([tone, text]) => element("span", `badge ${tone}`, text);

// Either side may be null, for what is new or gone.
function fromTo(before, after, tone = "") {
  if (after === null) return element("span", "figure soft", before === null ? "–" : `was ${before}`);
  const changed = before !== null && before !== after;
  return element("span", "figure", changed && soft(`${before} → `), element("b", tone, after));
}
