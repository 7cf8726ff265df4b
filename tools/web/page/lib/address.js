// What a page keeps in its address, so that Reload, Back and a shared link all lead to the same view.

/** @param {string} name */
export function inAddress(name) {
  return new URLSearchParams(location.hash.split("?")[1]).get(name) ?? "";
}

/** @param {string} name */
export function numberInAddress(name) {
  return /^\d+$/.test(inAddress(name)) ? Number(inAddress(name)) : undefined;
}

/**
 * Gives a function that sets the query of the page that is shown now, until the viewer leaves it.
 * @param {AbortSignal} signal
 */
export function addressWriter(signal) {
  const pathNow = () => (location.hash || "#/").split("?")[0];
  const path = pathNow();
  return (/** @type {Record<string, string | number | undefined>} */ values) => {
    const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
    const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const hash = query.size ? `${path}?${query}` : path;
    // The address changes a moment before the signal aborts.
    if (signal.aborted || pathNow() !== path || hash === location.hash) return;
    history.replaceState(history.state, "", hash);
  };
}
