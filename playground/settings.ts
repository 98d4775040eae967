import type { DecodeOptions } from "../src/config/decode/index.ts";
import { describeEngine, OPENTOFU, parseEngine, type Shelf, TERRAFORM } from "../src/config/schema/index.ts";
import { find } from "./elements.ts";

export interface Settings {
  /** An engine's name, or empty if it follows from the text. */
  readonly engine: string;
  readonly guess: boolean;
  /** The text is all of its module, so a name that it does not declare is an error. */
  readonly wholeModule: boolean;
}

/** What decoding needs of the settings, with the site's packs as the only schemas. */
export function decodeOptions({ engine }: Settings, bundled: Shelf): DecodeOptions {
  return { engine: engine ? parseEngine(engine) : undefined, catalog: { given: new Map(), bundled } };
}

/** The controls that hold the settings. */
export class SettingControls {
  private readonly engine = find<HTMLSelectElement>("#engine");
  private readonly guess = find<HTMLInputElement>("#guess");
  private readonly wholeModule = find<HTMLInputElement>("#whole-module");

  constructor(onChange: () => void) {
    this.engine.append(...[TERRAFORM, OPENTOFU].map((each) => new Option(describeEngine(each), each.name)));
    for (const control of [this.engine, this.guess, this.wholeModule]) control.addEventListener("change", onChange);
  }

  get value(): Settings {
    return { engine: this.engine.value, guess: this.guess.checked, wholeModule: this.wholeModule.checked };
  }

  set value({ engine, guess, wholeModule }: Settings) {
    this.engine.value = engine;
    this.guess.checked = guess;
    this.wholeModule.checked = wholeModule;
  }
}
