// A page is a function from the game to tags. `render` changes only what differs, so focus,
// scrolling and animations carry on. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * Describes an element: `h("p.note", {title: "…"}, "text")`. Beside attributes, the props are
 * `key`, `style` (an object), handlers such as `onclick`, and `after(element, isNew)`.
 * @param {string} selector
 * @param {Record<string, any> | null} [props]
 * @param {Content[]} children
 * @returns {Tag}
 */
export function h(selector, props, ...children) {
  const [name, ...classes] = selector.split(".");
  const all = [...classes, props?.class].filter(Boolean).join(" ");
  return { name, props: { ...props, class: all || null }, children: flatten(children) };
}

/** The names that are switched on, for `class`. @param {Record<string, unknown>} switches */
export function classes(switches) {
  return Object.keys(switches)
    .filter((name) => switches[name])
    .join(" ");
}

/** @param {Element} parent @param {Content[]} content */
export function render(parent, ...content) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  update(parent, flatten(content), afterwards);
  for (const call of afterwards) call();
}

/** @param {Content} content @returns {(Tag | string)[]} */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** @param {Tag | string | undefined} tag */
function identity(tag) {
  return typeof tag === "object" ? `${tag.name} ${tag.props.key ?? ""}` : "";
}

/** @param {Element} parent @param {(Tag | string)[]} tags @param {(() => void)[]} afterwards */
function update(parent, tags, afterwards) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const id = identity(drawn.get(node));
    spare.get(id)?.push(node) ?? spare.set(id, [node]);
  }
  const nodes = tags.map((tag) => spare.get(identity(tag))?.shift() ?? create(tag, parent));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    const tag = tags[index];
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof tag !== "string") patch(/** @type {HTMLElement} */ (node), tag, afterwards);
    else if (node.nodeValue !== tag) node.nodeValue = tag;
  });
}

/** @param {Tag | string} tag @param {Element} parent */
function create(tag, parent) {
  if (typeof tag === "string") return document.createTextNode(tag);
  const drawing = tag.name === "svg" || parent.namespaceURI === SVG;
  return drawing ? document.createElementNS(SVG, tag.name) : document.createElement(tag.name);
}

/** @param {HTMLElement} element @param {Tag} tag @param {(() => void)[]} afterwards */
function patch(element, tag, afterwards) {
  // A page can keep a part that has not changed, and hand it in again.
  if (drawn.get(element) === tag) return;
  const before = drawn.get(element)?.props;
  drawn.set(element, tag);
  for (const name of Object.keys({ ...before, ...tag.props })) {
    const value = tag.props[name];
    if (name === "after") afterwards.push(() => value?.(element, !before));
    else if (name === "style") restyle(element, { ...blanked(before?.style), ...value });
    else if (name !== "key" && value !== before?.[name]) setProp(element, name, value);
  }
  update(element, tag.children, afterwards);
}

/** @param {Record<string, unknown>} [style] */
function blanked(style = {}) {
  return Object.fromEntries(Object.keys(style).map((name) => [name, ""]));
}

/** @param {HTMLElement} element @param {Record<string, string>} style */
function restyle(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
}

/** @param {HTMLElement} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
  if (name.startsWith("on") || PROPERTIES.has(name)) Reflect.set(element, name, value ?? null);
  else if (value == null || (value === false && !name.startsWith("aria-")))
    element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}
