// Views describe elements, and `patch` changes only what differs from the last description. So an
// update leaves focus, scroll and half-typed text alone. A string is always text, never markup.

/** @typedef {Markup | string | number | boolean | null | undefined | ContentList} Content */
/** @typedef {Content[]} ContentList */

/**
 * Attributes, handlers such as `onclick`, and a `key` that ties an element to a record.
 * @typedef {Record<string, unknown>} Props
 */

const SVG_TAGS = new Set(["svg", "path", "rect"]);
const DOM_PROPERTIES = /^(on.*|value|checked|config|rows|listing|request)$/;

export class Markup {
  /**
   * @param {string} tag
   * @param {Props} props
   * @param {Content} content
   */
  constructor(tag, props, content) {
    this.tag = tag;
    this.props = props;
    this.content = content;
  }
}

/**
 * Describes an element: `h("a.button", { href }, "Open")`, or without props, `h("p", "Text")`.
 * @param {string} tag With any classes, each after a dot.
 * @param {Props | Content} [props]
 * @param {Content[]} content
 */
export function h(tag, props, ...content) {
  if (!props || typeof props !== "object" || props instanceof Markup || Array.isArray(props)) {
    return new Markup(tag, {}, [props, content]);
  }
  return new Markup(tag, props, content);
}

/** @type {WeakMap<Node, Markup>} */
const descriptions = new WeakMap();

/**
 * Makes the children of `parent` match `content`.
 * @param {Element} parent
 * @param {Content} content
 */
export function patch(parent, content) {
  const items = flatten(content);
  const spare = childrenByKind(parent);
  const nodes = items.map((item) => spare.get(kindOf(item))?.shift() ?? createNode(item));
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    const item = items[index];
    if (item instanceof Markup) updateElement(/** @type {Element} */ (node), item);
    else if (node.nodeValue !== item) node.nodeValue = item;
  });
}

/**
 * An element that is moved loses the focus, and gets it back here. One that is removed passes it to
 * what held it, such as its table.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  /** @type {HTMLElement | null | undefined} */
  const holder = focused?.parentElement?.closest("[tabindex]");
  change();
  if (focused === document.activeElement) return;
  (focused?.isConnected ? focused : holder)?.focus({ preventScroll: true });
}

/**
 * @param {Content} content
 * @returns {(Markup | string)[]}
 */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content && content !== true ? [content] : [];
}

/**
 * A node is reused for a description of the same kind.
 * @param {Markup | string | undefined} item
 */
function kindOf(item) {
  return item instanceof Markup ? `${item.tag} ${item.props.key}` : "text";
}

/** @param {Element} parent */
function childrenByKind(parent) {
  /** @type {Map<string, ChildNode[]>} */
  const children = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(descriptions.get(node));
    if (!children.get(kind)?.push(node)) children.set(kind, [node]);
  }
  return children;
}

/** @param {Markup | string} item */
function createNode(item) {
  if (typeof item === "string") return document.createTextNode(item);
  const [name, ...classes] = item.tag.split(".");
  const element = SVG_TAGS.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  element.classList.add(...classes);
  return element;
}

/**
 * @param {Element} element
 * @param {Markup} markup
 */
function updateElement(element, markup) {
  const before = descriptions.get(element)?.props ?? {};
  descriptions.set(element, markup);
  // A custom element draws its own children. A select needs its options before its value.
  if (!element.localName.includes("-")) patch(element, markup.content);
  for (const name of Object.keys({ ...before, ...markup.props })) {
    const value = markup.props[name];
    if (name === "key" || value === before[name]) continue;
    if (DOM_PROPERTIES.test(name)) Reflect.set(element, name, value);
    else if (value === undefined || value === null) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
}
