// The drafts' texts in the browser's local storage, each under a key of its own. Any use of that storage may throw.

const PREFIX = "terrajson-playground/draft/";

export type WriteResult = "stored" | "full" | "unavailable";

/** Every stored text, by its draft's id. There are none if the storage is unavailable. */
export function readStored(): Map<string, string> {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return new Map(keys.map((key) => [key.slice(PREFIX.length), localStorage.getItem(key) ?? ""]));
  } catch {
    return new Map();
  }
}

/** After a failure, the storage still has the draft's earlier text. */
export function writeStored(id: string, text: string): WriteResult {
  try {
    localStorage.setItem(PREFIX + id, text);
    return "stored";
  } catch (thrown) {
    return thrown instanceof DOMException && thrown.name === "QuotaExceededError" ? "full" : "unavailable";
  }
}

export function deleteStored(id: string): void {
  if (readStored().has(id)) localStorage.removeItem(PREFIX + id);
}
