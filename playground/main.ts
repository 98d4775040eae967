import { json } from "@codemirror/lang-json";
import type { Syntax } from "../src/config/decode/index.ts";
import { describeEngine, OPENTOFU, parseEngine, TERRAFORM } from "../src/config/schema/index.ts";
import { find } from "./elements.ts";
import { EXAMPLES, type Example } from "./examples.ts";
import { Follower } from "./follower.ts";
import { hclLanguage } from "./hcl-language.ts";
import { type Pack, PackShelf } from "./pack-shelf.ts";
import { Pane } from "./pane.ts";
import { showProgress } from "./show-progress.ts";

/** Filled in by the build. */
declare const BUNDLED_PACKS: readonly Pack[];

const examples = find<HTMLSelectElement>("#example");
const engine = find<HTMLSelectElement>("#engine");
const guess = find<HTMLInputElement>("#guess");

const panes: Record<Syntax, Pane> = {
  hcl: new Pane(find("#hcl"), hclLanguage, () => edited("hcl")),
  json: new Pane(find("#json"), json(), () => edited("json")),
};
const follower: Follower = new Follower({
  panes,
  packs: new PackShelf(BUNDLED_PACKS),
  settings: () => ({ engine: engine.value ? parseEngine(engine.value) : undefined, guess: guess.checked }),
  report: showProgress,
});

function edited(syntax: Syntax): void {
  examples.value = "";
  follower.follow(syntax);
}

function show({ title, syntax, text }: Example): void {
  examples.value = title;
  panes[syntax].text = text;
  panes[syntax === "hcl" ? "json" : "hcl"].text = "";
  follower.follow(syntax);
}

engine.append(...[TERRAFORM, OPENTOFU].map((each) => new Option(describeEngine(each), each.name)));
examples.append(...EXAMPLES.map(({ title }) => new Option(title, title)));
for (const control of [engine, guess]) control.addEventListener("change", () => follower.follow());
examples.addEventListener("change", () => show(EXAMPLES.find(({ title }) => title === examples.value) ?? EXAMPLES[0]));
show(EXAMPLES[0]);
