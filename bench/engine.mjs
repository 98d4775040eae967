// The engine as a peer. It sees only the filesystem mirror.
import { join } from "node:path";
import { TOOLS } from "../scripts/conda.ts";
import { env } from "./measure.mjs";

export const TERRAFORM = join(TOOLS, "test/bin/terraform");
Object.assign(env, {
  TF_CLI_CONFIG_FILE: join(TOOLS, "test/cli.tfrc"),
  CHECKPOINT_DISABLE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
});

export const times = (ours, theirs) => `${ours.toFixed(0)} ms; ${theirs.toFixed(0)} ms`;
