// @ts-check
// Keeps <main> up to date. It polls, because an event stream would hold one of the server's threads for each tab.

const intervalMs = 2000;
const timeoutMs = 10000;

/**
 * Makes `shown` equal to `wanted`, touching only what differs, so that focus, selection and scrolling stay.
 * @param {ChildNode} shown
 * @param {ChildNode} wanted
 */
function update(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (!shown.cloneNode().isEqualNode(wanted.cloneNode())) {
    shown.replaceWith(wanted);
    return;
  }
  const before = Array.from(shown.childNodes);
  const after = Array.from(wanted.childNodes);
  after.forEach((node, at) => (at < before.length ? update(before[at], node) : shown.appendChild(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

/** @returns {Promise<boolean>} whether the daemon answered with a page */
async function refresh() {
  // Built from its parts, because fetch refuses an address that holds a password.
  const address = location.origin + location.pathname + location.search;
  const response = await fetch(address, { signal: AbortSignal.timeout(timeoutMs) });
  const wanted = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("main");
  const shown = document.getElementById("main");
  if (!wanted || !shown) return false;
  update(shown, wanted);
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
