// What an address can lead to.
import type { Location } from "../../core/diagnostics/index.ts";
import type { Key, Step } from "./address.ts";
import type { BlockPlace, BodyPlace } from "./body-place.ts";
import type { Container, Entry, ValuePlace } from "./places.ts";

/** One block as the engine sees it: its first definition, and then those that add to it or override it. */
export type Layers = readonly BlockPlace[];

/** `path` is the address so far, with a key in place of each `*`. */
export type Found = { readonly path: readonly Key[] } & (
  | {
      readonly kind: "value";
      readonly place: ValuePlace;
      /** The earlier definitions, which would count if this one were gone. */
      readonly shadowed: readonly Entry[];
    }
  | {
      readonly kind: "blocks";
      readonly blocks: readonly Layers[];
      /** How many labels the address has given. */
      readonly labels: number;
      readonly shadowed: readonly Entry[];
    }
  /** `steps` lead from the body to what is missing. */
  | { readonly kind: "missing-item"; readonly body: BodyPlace; readonly steps: readonly Step[] }
  /** Without a container, the value is null. */
  | {
      readonly kind: "missing-part";
      readonly place: ValuePlace;
      readonly container: Container | undefined;
      readonly steps: readonly Step[];
    }
  /** The rest of the address lies in what an expression or a dynamic block makes. */
  | { readonly kind: "computed"; readonly at: Location; readonly place?: ValuePlace }
  /** What is written may not be all that counts. */
  | { readonly kind: "doubt"; readonly at: Location; readonly reason: string; readonly isEarlier?: boolean }
  /** The address does not suit what is there. */
  | { readonly kind: "misfit" | "ambiguous" | "elsewhere"; readonly at: Location; readonly reason: string }
);

/** One search for an address. */
export interface Search {
  readonly steps: readonly Step[];
  readonly found: Found[];
}
