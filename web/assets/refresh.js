// Keeps <main> up to date. It polls, because an event stream would hold one of the server's threads for each tab.

const intervalMs = 2000;
const timeoutMs = 10000;

/**
 * Nodes with equal keys stand for the same thing in two versions of a page.
 * @param {Node} node
 * @returns {string}
 */
function keyOf(node) {
  if (node instanceof HTMLOptionElement) return `OPTION ${node.value}`;
  if (node instanceof Element) return `${node.nodeName} ${node.id} ${node.getAttribute("data-key") ?? ""}`;
  return node.nodeName;
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function updateAttributes(shown, wanted) {
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    if (name === "open") continue; // the reader's choice
    const value = wanted.getAttribute(name);
    if (value === null) shown.removeAttribute(name);
    else if (value !== shown.getAttribute(name)) shown.setAttribute(name, value);
  }
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function updateChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const node of shown.childNodes) {
    const key = keyOf(node);
    if (!unused.get(key)?.push(node)) unused.set(key, [node]);
  }
  const nodes = Array.from(wanted.childNodes, (node) => {
    const kept = unused.get(keyOf(node))?.shift();
    if (kept) update(kept, node);
    return kept ?? node;
  });
  for (const node of Array.from(unused.values()).flat()) node.remove();

  // Moving an element resets its scrolling, so text makes way for it.
  let next = shown.firstChild;
  for (const node of nodes) {
    while (node instanceof Element && next instanceof Text) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (node === next) next = next.nextSibling;
    else shown.insertBefore(node, next);
  }
}

/**
 * Makes `shown` equal to `wanted` and keeps every node that it can, and with them typed text, selection and scrolling.
 * @param {Node} shown
 * @param {Node} wanted
 */
function update(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown instanceof Element && wanted instanceof Element) {
    updateAttributes(shown, wanted);
    updateChildren(shown, wanted);
  } else {
    shown.nodeValue = wanted.nodeValue;
  }
}

/** @returns {Promise<boolean>} whether the daemon answered with a page */
async function refresh() {
  // Built from its parts, because fetch refuses an address that holds a password.
  const address = location.origin + location.pathname + location.search;
  const response = await fetch(address, { signal: AbortSignal.timeout(timeoutMs) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A sign-on proxy's own page may have a <main> too.
  const wanted = page.querySelector("main[data-stackvend]");
  const shown = document.querySelector("main");
  if (!wanted || !shown) return false;

  const focused = document.activeElement;
  update(shown, wanted);
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  document.title = page.title;
  return true;
}

async function poll() {
  if (!document.hidden) {
    const current = await refresh().catch(() => false);
    document.getElementById("offline")?.toggleAttribute("hidden", current);
  }
  setTimeout(poll, intervalMs);
}

setTimeout(poll, intervalMs);
