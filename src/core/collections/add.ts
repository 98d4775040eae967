/** Adds an item to the list under a key, and starts that list if there is none. */
export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Adds an item to a set, and tells whether the set lacked it. */
export function addIfNew<Item>(set: Set<Item>, item: Item): boolean {
  const { size } = set;
  return set.add(item).size > size;
}
