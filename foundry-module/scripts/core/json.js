/** We store JSON as text, since Foundry merges objects and expands dotted keys. @param {unknown} raw */
export function parsed(raw) {
  try {
    const value = typeof raw === "string" ? JSON.parse(raw) : null;
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}
