import { json } from "@codemirror/lang-json";
import type { Syntax } from "../src/config/decode/index.ts";
import { Drafts } from "./drafts.ts";
import { find } from "./elements.ts";
import { EXAMPLES } from "./examples.ts";
import { Follower } from "./follower.ts";
import { hclLanguage } from "./hcl-language.ts";
import { type Pack, PackShelf } from "./pack-shelf.ts";
import { Pane } from "./pane.ts";
import { SettingControls } from "./settings.ts";
import { showDrafts } from "./show-drafts.ts";
import { type Actions, showProgress } from "./show-progress.ts";

/** Filled in by the build. */
declare const BUNDLED_PACKS: readonly Pack[];

const ACTIONS: Actions = {
  "convert/schema-needed": { label: "Turn on Guess", run: () => turnOnGuess() },
  "input/unreadable": { label: "Try again", run: () => follower.follow() },
};

/** The Text list. An option's value is a draft's id or an example's title. */
const textList = find<HTMLSelectElement>("#text");
const drafts = new Drafts();
const settings = new SettingControls(settingsChanged);
const panes: Record<Syntax, Pane> = {
  hcl: new Pane(find("#hcl"), hclLanguage, { onEdit: () => edited("hcl"), onUnlock: () => unlock("hcl") }),
  json: new Pane(find("#json"), json(), { onEdit: () => edited("json"), onUnlock: () => unlock("json") }),
};
const follower: Follower = new Follower({
  panes,
  packs: new PackShelf(BUNDLED_PACKS),
  settings: () => settings.value,
  report(progress, source) {
    source.holdStill(() => showProgress(progress, source, ACTIONS));
    if (drafts.current) keepDraft();
  },
});

function edited(syntax: Syntax): void {
  follower.follow(syntax);
  keepDraft();
}

/** The other pane has text that this one lacks and will replace, so that draft is left as it is. */
function unlock(syntax: Syntax): void {
  drafts.close();
  edited(syntax);
}

function settingsChanged(): void {
  follower.follow();
  if (drafts.current) keepDraft();
}

function turnOnGuess(): void {
  settings.value = { ...settings.value, guess: true };
  settingsChanged();
}

function keepDraft(): void {
  drafts.keep(follower.work);
  showChoice();
}

/** Opens what `choice` names in the Text list. Failing that, it opens the last edited draft or the first example. */
function open(choice?: unknown): void {
  const example = EXAMPLES.find(({ title }) => title === choice);
  const entry = example ? undefined : (drafts.all.find(({ id }) => id === choice) ?? drafts.all[0]);
  if (entry) {
    drafts.open(entry.id);
    settings.value = entry.draft;
    follower.open(entry.draft);
  } else {
    const { title, syntax, text } = example ?? EXAMPLES[0];
    drafts.close();
    textList.value = title;
    follower.open({ source: syntax, hcl: "", json: "", layout: "", [syntax]: text });
  }
  showChoice();
}

function showChoice(): void {
  const choice = drafts.current?.id ?? textList.value;
  showDrafts(drafts);
  textList.value = choice;
  // The history entry is this tab's own and survives a reload, so each tab comes back to its text.
  if (history.state !== choice) history.replaceState(choice, "");
}

find("#examples").append(...EXAMPLES.map(({ title }) => new Option(title, title)));
textList.addEventListener("change", () => open(textList.value));
find("#delete-draft").addEventListener("click", () => {
  if (!confirm("Delete this draft? That cannot be undone.")) return;
  drafts.deleteCurrent();
  open();
});
find("#delete-all").addEventListener("click", () => {
  if (!confirm("Delete all drafts from this browser? That cannot be undone.")) return;
  drafts.deleteAll();
  open();
});
addEventListener("storage", () => {
  drafts.refresh();
  showChoice();
});
addEventListener("beforeunload", (event) => {
  if (drafts.all.some(({ state }) => state !== "stored")) event.preventDefault();
});
open(history.state);
