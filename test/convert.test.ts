import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { convert } from "../src/entries/index.ts";
import { toHcl, toJson, toJsonText } from "./support/convert.ts";
import { codes, ROOT } from "./support/files.ts";

const local = (source) => toJson(`locals {\n  v = ${source}\n}\n`).locals.v;
const hclOf = (value) => toHcl({ locals: { v: value } }).slice("locals {\n  v = ".length, -"\n}\n".length);
const report = (name) => readFileSync(join(ROOT, "test/cases/reports", name), "utf8");
const json = (value) => JSON.stringify(value);

describe("HCL to JSON", () => {
  test("data stays data, and only code becomes a template", () => {
    assert.deepEqual(local('{ a = [1, -2, true, null], "b c" = "x", d = var.y, e = "${var.z}!" }'), {
      a: [1, -2, true, null],
      "b c": "x",
      d: "${var.y}",
      e: "${var.z}!",
    });
  });

  test("an expression over several lines is joined, unless it holds a comment", () => {
    assert.equal(
      local("merge(\n    var.a,\n    {\n      b  = 1\n      cc = 2\n    },\n  )"),
      "${merge(var.a, { b = 1, cc = 2 })}",
    );
    assert.equal(local("f(\n1, # one\n)"), "${f(\n1, # one\n)}");
  });

  test("text that the engine would misread in JSON is guarded", () => {
    assert.equal(local('"\\u0024${a}"'), '${"$"}${a}');
    assert.equal(local('"\\r${a}"'), '${"\\r"}${a}');
    assert.equal(local('"\\ufeffa"'), '${"\\ufeff"}a');
    assert.equal(local('"${a~} "'), '${""}${a}');
  });

  test("numbers keep every digit", () => {
    assert.match(
      toJsonText("locals {\n  v = [007, 12345678901234567890123, 1.e3, 0.10]\n}"),
      /\[7, 12345678901234567890123, 1e3, 0\.10\]/,
    );
  });

  test("references and keywords are bare, in a spelling that JSON takes", () => {
    const { a } = toJson(
      'resource "terraform_data" "a" {\n  depends_on = ["x.y", x.z.0]\n  lifecycle {\n    ignore_changes = all\n  }\n}',
    ).resource.terraform_data;
    assert.deepEqual(a, { depends_on: ["x.y", "x.z[0]"], lifecycle: { ignore_changes: "all" } });
    assert.deepEqual(toJson(report("01-depends-on/main.tf")).output.glaze.depends_on, ["terraform_data.kiln"]);
  });

  test("keys are grouped in order of first appearance, and never repeated", () => {
    const text = toJsonText('output "b" { value = 1 }\nlocals { x = 1 }\noutput "a" { value = 2 }\nlocals { y = 2 }\n');
    assert.equal(
      json(JSON.parse(text)),
      json({ output: { b: { value: 1 }, a: { value: 2 } }, locals: [{ x: 1 }, { y: 2 }] }),
    );
    assert.equal(text.match(/"output"/g).length, 1);
  });

  test("a body is split only where the order of static and dynamic blocks has meaning", () => {
    const mixed = (type) => `${type} {}\ndynamic "${type}" {\nfor_each = []\ncontent {}\n}\n`;
    const list = toJson(`data "aws_iam_policy_document" "a" {\n${mixed("statement")}}`).data.aws_iam_policy_document.a;
    assert.deepEqual(list[0].map(Object.keys), [["statement"], ["dynamic"]]);
    const set = toJson(`resource "aws_instance" "a" {\n${mixed("ebs_block_device")}}`).resource.aws_instance.a;
    assert.deepEqual(Object.keys(set), ["ebs_block_device", "dynamic"]);
  });

  test("the iterator of a dynamic block with one iteration hides no name in use", () => {
    const source =
      'resource "aws_security_group" "a" {\ningress {\nprotocol = ingress.x\n}\ndynamic "ingress" {\nfor_each = []\ncontent {}\n}\n}';
    assert.equal(toJson(source).resource.aws_security_group.a.dynamic.ingress[0].iterator, "ingress_once");
  });

  test("a provider's argument that shares a language block's name is escaped", () => {
    assert.deepEqual(toJson('resource "acme_db" "a" {\n  connection = "x"\n}').resource.acme_db.a, {
      _: { connection: "x" },
    });
  });

  test("without a schema it warns once for each provider that has blocks", () => {
    const source =
      'resource "acme_a" "a" {\n  x {}\n  y {}\n}\nresource "acme_b" "b" {\n  z {}\n}\nresource "other_c" "c" {\n  tags = {}\n}\n';
    assert.deepEqual(codes(convert(source, { to: "json" })), ["warning schema/missing"]);
  });

  for (const [source, code] of [
    ['variable "a" { default = true ? ["a"] : [] }', "convert/inexpressible"],
    ['variable "a" { default = 1 / 0 }', "convert/inexpressible"],
    ['variable "a" { default = upper("a") }', "config/not-constant"],
    ['variable "a" { type = "string" }', "hcl/type"],
    ['resource "terraform_data" "a" { depends_on = local.all }', "config/reference"],
    ['resource "terraform_data" {}', "config/structure"],
    ['resource "terraform_data" "a" { lifecycle = {} }', "config/wrong-form"],
    ["future {}", "config/unknown-name"],
  ]) {
    test(`${source} is refused`, () => {
      const result = convert(source, { to: "json" });
      assert.deepEqual([result.text, codes(result)], [undefined, [`error ${code}`]]);
    });
  }

  test("a computed default converts once a type makes it the same", () => {
    assert.deepEqual(
      toJson('variable "a" {\n  type = list(string)\n  default = true ? ["a"] : []\n}').variable.a.default,
      ["a"],
    );
  });
});

describe("JSON to HCL", () => {
  test("expressions are bare, and text stays text", () => {
    assert.equal(hclOf("${var.a}"), "var.a");
    assert.equal(hclOf('a"\\\u0008$${b}'), '"a\\"\\\\\\u0008$${b}"');
    assert.equal(
      hclOf({ for: 1, "${var.k}": 2, "a.b": 3 }),
      '{\n    "for"   = 1\n    (var.k) = 2\n    "a.b"   = 3\n  }',
    );
  });

  test("whole lines become a heredoc with a marker that they lack", () => {
    assert.equal(hclOf("a\nEOT\n"), "<<-EOT2\n    a\n    EOT\n  EOT2");
    assert.equal(hclOf("  a\n  b\n"), "<<EOT\n  a\n  b\nEOT");
    assert.equal(hclOf("a\nb"), '"a\\nb"');
    assert.equal(hclOf("%{for x in xs}* ${x}\n%{endfor}"), "<<EOT\n%{for x in xs~}\n* ${x}\n%{endfor~}\nEOT");
  });

  test("a long expression is broken", () => {
    const value = hclOf(
      `\${jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "${"x".repeat(50)}" }] })}`,
    );
    assert.match(value, /^jsonencode\(\{\n {4}Version = "2012-10-17"\n {4}Statement = \[\n/);
  });

  test("provisioner keywords are bare", () => {
    assert.match(toHcl(report("30-provisioner-keywords/main.tf.json")), /when {7}= destroy\n {4}on_failure = continue/);
  });

  test("an attribute that people write as blocks comes back as blocks", () => {
    const source = 'resource "aws_security_group" "a" {\n  egress = []\n\n  ingress {\n    protocol = "tcp"\n  }\n}\n';
    assert.equal(toHcl(toJsonText(source)), source);
  });

  test("an ambiguous property names itself, the provider and the remedy", () => {
    const { text, diagnostics } = convert(
      json({ resource: { acme_a: { a: { name: "x", ports: [1], rule: { a: 1 } } } } }),
      { to: "hcl" },
    );
    assert.equal(text, undefined);
    assert.equal(diagnostics.length, 1);
    assert.match(`${diagnostics[0].summary} ${diagnostics[0].detail}`, /"rule".*hashicorp\/acme.*schema pull.*--guess/);
  });

  test("guessing lists each guess, and uses a related provider's schema", () => {
    const resource = { provider: "google-fork", metadata: { a: "b" }, boot_disk: { initialize_params: { size: 1 } } };
    const result = convert(json({ resource: { google_compute_instance: { a: resource } } }), {
      to: "hcl",
      guess: true,
    });
    assert.deepEqual(codes(result), Array(3).fill("warning convert/guess"));
    assert.match(result.text, /metadata = \{[\s\S]*boot_disk \{\n {4}initialize_params \{/);
  });

  test("what an old converter left is repaired, with a warning where the engine would reject it", () => {
    const wrapped = json({
      variable: [{ v: [{ type: "${map(string)}", default: [{ a: "b" }] }] }],
      resource: [
        {
          aws_instance: [
            { a: [{ tags: [{ Name: "x" }], depends_on: ["${aws_vpc.a}"], root_block_device: [{ volume_size: 8 }] }] },
          ],
        },
      ],
    });
    const result = convert(wrapped, { to: "json", filename: "main.tf" });
    assert.equal(result.filename, "main.tf.json");
    assert.deepEqual(JSON.parse(result.text), {
      variable: { v: { type: "map(string)", default: { a: "b" } } },
      resource: {
        aws_instance: { a: { tags: { Name: "x" }, depends_on: ["aws_vpc.a"], root_block_device: { volume_size: 8 } } },
      },
    });
    assert.deepEqual(
      new Set(codes(result)),
      new Set(["config/json-in-tf", "config/reference", "config/wrapped"].map((code) => `warning ${code}`)),
    );
  });

  for (const [source, code, filename] of [
    ["", "json/syntax", "main.tf.json"],
    ['{"resource": {}}', "config/structure"],
    ['{"locals": {"a": 1, "a": 2}}', "config/duplicate"],
    ['{"locals": {"a": {"k": 1, "k": 2}}}', "json/duplicate-key"],
    ['{"locals": {"a": "${1 +}"}}', "hcl/syntax"],
    ['{"locals": {"a": 1,}}', "json/syntax"],
    ['{"resource": {"aws_instance": {"a": {"root_block_device": "${local.disk}"}}}}', "config/wrong-form"],
    ['{"not a name": 1}', "convert/inexpressible", "a.tfvars.json"],
    ["[{}]", "config/structure", "a.tfvars.json"],
  ]) {
    test(`${source || "an empty file"} is refused`, () =>
      assert.deepEqual(codes(convert(source, { to: "hcl", filename })), [`error ${code}`]));
  }
});

describe("comments", () => {
  const source = `# Licence.

# The pet.
resource "random_pet" "a" {
  # How long.
  #
  # length: in words
  length    = 2
  separator = "-" # a dash

  ## Keep it.
  lifecycle {
    prevent_destroy = true
  }

  # prefix = "old"
}
`;

  test("travel as one text in each body, and come back to their places", () => {
    const converted = toJson(source);
    assert.equal(converted["//"], "Licence.");
    assert.equal(
      converted.resource.random_pet.a["//"],
      'The pet.\nlength: How long.\nlength: #\nlength: length: in words\nseparator (inline): a dash\n(end): prefix = "old"',
    );
    assert.equal(toHcl(converted), source);
  });

  test("of a block that look like an argument's stay with the block", () => {
    const text = '# value: is odd\noutput "a" {\n  value = 1\n}\n';
    assert.equal(toHcl(toJsonText(text)), text);
  });

  test("inside values move to their argument, and that is said once", () => {
    const result = convert(report("28-comments/main.tf"), { to: "json" });
    assert.deepEqual(codes(result), ["warning convert/comments"]);
    const back = toHcl(result.text);
    for (const words of [
      "Opening hours.",
      "after the bracket",
      "morning",
      "noon",
      "before the last one",
      "inside an expression",
      "trailing",
    ]) {
      assert.equal(back.split(words).length, 2, words);
    }
  });

  test("from JSON cannot break out into code", () => {
    assert.equal(toHcl({ "//": "a\rlocals {\n*/" }), "# a\n# locals {\n# */\n");
  });
});

describe("engines", () => {
  const backend = 'terraform {\n  backend "local" {\n    path = "$${x}"\n  }\n}\n';
  const path = (result) => JSON.parse(result.text).terraform.backend.local.path;

  test("text that they read differently follows the one named, and warns if none is", () => {
    const results = [undefined, "terraform", "tofu", "opentofu@1.7"].map((engine) =>
      convert(backend, { to: "json", engine }),
    );
    assert.deepEqual(results.map(path), ["${x}", "${x}", "$${x}", "${x}"]);
    assert.deepEqual(results.map(codes), [["warning config/engine-dependent"], [], [], []]);
  });

  test("a construct that only OpenTofu has chooses OpenTofu", () => {
    const result = convert(`${backend}provider "random" {\n  alias = "a"\n  for_each = {}\n}\n`, { to: "json" });
    assert.deepEqual([path(result), codes(result)], ["$${x}", []]);
  });

  test("a module source is literal before Terraform 1.15", () => {
    const source = (engine) => toJson('module "m" { source = "./$${x}" }', { engine }).module.m.source;
    assert.deepEqual([source("terraform@1.9.8"), source("terraform")], ["./${x}", "./$${x}"]);
  });

  test("an unknown one is refused", () =>
    assert.throws(() => convert("", { to: "json", engine: "pulumi" }), /Unknown engine/));
});
