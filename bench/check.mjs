// Times `check` beside `terraform validate`: npm run bench:check -- EKS_CHECKOUT KMS_CHECKOUT
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHcl } from "../dist/lib/hcl.js";
import { TERRAFORM, times } from "./engine.mjs";
import { CLI, execute, HEADING, race, report, scratch } from "./measure.mjs";

const [eks, kms] = process.argv.slice(2);
if (!kms) throw new Error("Give checkouts of terraform-aws-eks and terraform-aws-kms.");

// The copy has only what the engine loads, so that neither side does work that the other is spared.
const root = join(scratch, "eks");
const copied = new Set();

/** Copies a module and those that it calls. The registry's kms module becomes a local one. */
function copyModule(from, to) {
  if (copied.has(to)) return;
  copied.add(to);
  for (const name of readdirSync(from).filter((each) => each.endsWith(".tf"))) {
    cpSync(join(from, name), join(to, name));
    let text = readFileSync(join(from, name), "utf8");
    const calls = parseHcl(text).file.body.items.filter(({ type }) => type === "module");
    // From the end, so that an edit moves no place that is yet to be edited.
    for (const { body } of calls.toReversed()) {
      const source = body.items.find((item) => item.name === "source").value;
      if (source.value.startsWith(".")) {
        copyModule(join(from, source.value), join(to, source.value));
        continue;
      }
      if (source.value !== "terraform-aws-modules/kms/aws") throw new Error(`${source.value} is not at hand.`);
      copyModule(kms, join(to, "kms"));
      for (const item of body.items.toReversed()) {
        if (item.name !== "source" && item.name !== "version") continue;
        text = text.slice(0, item.start) + (item.name === "source" ? 'source = "./kms"' : "") + text.slice(item.end);
      }
    }
    writeFileSync(join(to, name), text);
  }
}

copyModule(eks, root);
console.log(`Node ${process.version}\n\n${HEADING}`);
execute(TERRAFORM, `-chdir=${root}`, "init", "-backend=false");
const [ours, theirs] = await race(
  5,
  () => execute(process.execPath, CLI, "check", root),
  () => execute(TERRAFORM, `-chdir=${root}`, "validate"),
);
report(
  `EKS and its calls, ${copied.size} modules, beside \`validate\``,
  times(ours, theirs),
  theirs / ours,
  "at least",
  20,
);
