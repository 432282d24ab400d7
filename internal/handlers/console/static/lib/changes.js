// What the user changed in a form. Only that is sent, so a page that was opened long ago undoes nobody's work.

/**
 * Returns the fields that differ. One that has been removed is there as undefined.
 * @param {object | undefined} before
 * @param {object | undefined} after
 */
export function changedFields(before, after) {
  const [old, now] = [new Map(Object.entries(before ?? {})), new Map(Object.entries(after ?? {}))];
  const names = [...new Set([...old.keys(), ...now.keys()])];
  const differing = names.filter((name) => JSON.stringify(old.get(name)) !== JSON.stringify(now.get(name)));
  return new Map(differing.map((name) => [name, now.get(name)]));
}

/**
 * Returns the JSON merge patch (RFC 7396) that turns one object into another.
 * @param {object | undefined} before
 * @param {object | undefined} after
 * @returns {object}
 */
export function mergePatch(before, after) {
  const old = new Map(Object.entries(before ?? {}));
  const patched = [...changedFields(before, after)].map(([name, value]) => {
    // In a patch, null removes the field.
    if (value === null) throw new Error(`“${name}” cannot be changed to null. Remove it, or put null in quotes.`);
    if (!isObject(value)) return [name, value ?? null];
    return [name, mergePatch(isObject(old.get(name)) ? old.get(name) : {}, value)];
  });
  return Object.fromEntries(patched);
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
export function isObject(value) {
  // A number that is kept as its digits has no prototype, so it is no instance.
  return value instanceof Object && !Array.isArray(value);
}
