// The build puts this file in the place of src/config/schema/remedies.ts, so that messages name the page's controls.
import type { Remedies } from "../src/config/schema/index.ts";

const ONLY_BUNDLED = "This page has only the bundled schemas.";

export const REMEDIES: Remedies = {
  guess: "With Guess on, conversion carries on and lists each guess.",
  nameEngine: "Choose yours in the Engine list.",
  otherEngine: "If it belongs to the other engine, choose that in the Engine list.",
  replacePack: "The site's copy is at fault. Build the site again, and reload the page.",
  updateSchema: ONLY_BUNDLED,
  moveHcl: () => "Put it in the HCL pane.",
  getSchema: (_requirement, found) =>
    found ? `${ONLY_BUNDLED} The version in required_providers chooses among them.` : ONLY_BUNDLED,
};
