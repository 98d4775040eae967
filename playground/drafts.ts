import { type Draft, decodeDraft, encodeDraft, isSameWork, type Work } from "./draft-format.ts";
import { deleteStored, readStored, type WriteResult, writeStored } from "./draft-storage.ts";

/** Whether a draft is stored, or why it is only in this tab. `deleted` means that another tab deleted it. */
export type DraftState = WriteResult | "deleted";

export interface DraftEntry {
  readonly id: string;
  readonly draft: Draft;
  readonly state: DraftState;
  /** What the storage held when this tab last read or wrote the draft. Any other text there is another tab's. */
  readonly seen: string | undefined;
}

/** The user's drafts: those in the browser's storage, which all tabs share, and those that could not be stored. */
export class Drafts {
  private readonly entries = new Map<string, DraftEntry>();
  private openId: string | undefined;
  /** How many stored drafts are damaged or of another version. Only `deleteAll` touches them. */
  unreadable = 0;

  constructor() {
    this.refresh();
  }

  /** The last edited first. */
  get all(): DraftEntry[] {
    return [...this.entries.values()].sort((left, right) => right.draft.editedAt - left.draft.editedAt);
  }

  /** The draft that the panes show. There is none while they show an unedited example. */
  get current(): DraftEntry | undefined {
    return this.openId === undefined ? undefined : this.entries.get(this.openId);
  }

  open(id: string): void {
    this.openId = id;
  }

  /** Leaves the current draft as it is. The next `keep` starts another. */
  close(): void {
    this.openId = undefined;
  }

  /** Stores the work as the current draft, or as a new one. */
  keep(work: Work): void {
    this.refresh();
    const { current } = this;
    if (current && isSameWork(current.draft, work)) return;
    this.openId = current?.id ?? newId();
    this.write(this.openId, { ...work, editedAt: Date.now() });
  }

  deleteCurrent(): void {
    this.refresh();
    if (this.openId === undefined) return;
    deleteStored(this.openId);
    this.entries.delete(this.openId);
    this.close();
    for (const { id, draft, state } of this.all) if (state === "full") this.write(id, draft);
  }

  deleteAll(): void {
    for (const id of readStored().keys()) deleteStored(id);
    this.entries.clear();
    this.close();
    this.refresh();
  }

  /** Takes in what other tabs have stored or deleted. */
  refresh(): void {
    const stored = readStored();
    for (const entry of this.all) if (stored.get(entry.id) !== entry.seen) this.giveWay(entry, stored.has(entry.id));
    this.unreadable = 0;
    for (const [id, text] of stored) {
      if (this.entries.has(id)) continue;
      const draft = decodeDraft(text);
      if (draft) this.entries.set(id, { id, draft, state: "stored", seen: text });
      else this.unreadable++;
    }
  }

  /** Another tab has rewritten or deleted a draft. What this tab shows, or alone has, is not given up. */
  private giveWay({ id, draft, state }: DraftEntry, isRewritten: boolean): void {
    this.entries.delete(id);
    if (id !== this.openId && state === "stored") return;
    if (isRewritten) {
      const copyId = newId();
      if (id === this.openId) this.openId = copyId;
      this.write(copyId, draft);
    } else this.entries.set(id, { id, draft, state: "deleted", seen: undefined });
  }

  private write(id: string, draft: Draft): void {
    const text = encodeDraft(draft);
    const state = writeStored(id, text);
    this.entries.set(id, { id, draft, state, seen: state === "stored" ? text : this.entries.get(id)?.seen });
  }
}

/** `crypto.randomUUID` is missing on a page that is served without TLS. */
function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join("");
}
