import { inert } from "../src/core/diagnostics/index.ts";
import type { Draft } from "./draft-format.ts";
import type { DraftState, Drafts } from "./drafts.ts";
import { find } from "./elements.ts";
import { count } from "./plural.ts";

const TITLE_LENGTH = 32;

const WARNINGS: Readonly<Record<Exclude<DraftState, "stored">, string>> = {
  full: "This browser's storage is full, so a reload would lose your edits. Copy your text, or delete a draft.",
  unavailable: "This browser lets the page store nothing, so a reload would lose your edits. Copy your text.",
  deleted: "Another tab deleted a draft, so a reload would lose it. Editing it stores it again.",
};

/** Writes the drafts into the Text list, and the line that says whether they are stored. */
export function showDrafts(drafts: Drafts): void {
  const { all, current, unreadable } = drafts;
  const group = find("#drafts");
  group.hidden = all.length === 0;
  group.replaceChildren(
    ...all.map(({ id, draft, state }) => new Option(`${state === "stored" ? "" : "Not stored: "}${title(draft)}`, id)),
  );

  const warnings = new Set(all.flatMap(({ state }) => (state === "stored" ? [] : WARNINGS[state])));
  if (unreadable > 0)
    warnings.add(`This page cannot read ${count(unreadable, "stored draft")}: damaged, or written by a newer page.`);
  const text = warnings.size > 0 ? [...warnings].join(" ") : describeStored(drafts);
  const status = find("#storage-status");
  status.classList.toggle("warning", warnings.size > 0);
  // A screen reader would repeat the line at every key if it were written again.
  if (status.textContent !== text) status.textContent = text;
  find("#delete-draft").hidden = current === undefined;
  find("#delete-all").hidden = all.length + unreadable === 0;
}

function describeStored({ all, current }: Drafts): string {
  if (current) return "This draft is stored in this browser.";
  return all.length > 0
    ? `The Text list has your ${all.length === 1 ? "draft" : "drafts"}.`
    : "What you type is stored in this browser, as a draft.";
}

/** When a draft was edited, and how it begins. */
function title(draft: Draft): string {
  const time = new Date(draft.editedAt).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "numeric",
  });
  const words = draft[draft.source].slice(0, 1000).replace(/\s+/g, " ").trim();
  return `${time} · ${inert(words.slice(0, TITLE_LENGTH).toWellFormed()) || "(empty)"}`;
}
