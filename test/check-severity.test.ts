import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../src/entries/index.ts";
import { directory } from "./support/files.ts";

function findings(text, version, locked) {
  const [, name] = /"([a-z]+)_/.exec(text);
  const files = { "main.tf": text };
  if (version) files["versions.tf"] = `terraform {\nrequired_providers {\n${name} = { version = "${version}" }\n}\n}`;
  if (locked)
    files[".terraform.lock.hcl"] = `provider "registry.terraform.io/hashicorp/${name}" { version = "${locked}" }`;
  return check([directory(files)]);
}

const vpc = (body) => `resource "aws_vpc" "a" {\n${body}\n}`;
const NOVEL = vpc("novelty = 1");
const NEW_TYPE = 'resource "aws_novelty" "a" {}';
// Version 5 removed this argument and this type.
const REMOVED = vpc("enable_classiclink = true");
const REMOVED_TYPE = 'resource "aws_db_security_group" "a" {}';

for (const [name, severity, ...module] of [
  ["a name, with the pack's version locked", "error", NOVEL, ">= 4.0", "6.46.0"],
  ["a name, with the pack's version pinned", "error", NOVEL, "6.46.0"],
  ["a name, with another version locked", "warning", NOVEL, "", "6.47.0"],
  ["a name, with no constraint", "warning", NOVEL],
  ["a name, in a major that still grows", "warning", NOVEL, "~> 6.0"],
  ["a name, with nothing admitted beyond the pack", "error", NOVEL, ">= 6.0, <= 6.46.0"],
  ["a name, in a major that has ended", "error", NOVEL, "~> 5.0"],
  ["a name, in two majors that have ended", "error", NOVEL, ">= 4.0, < 6.0"],
  ["a name, where an admitted major has an old pack", "warning", NOVEL, ">= 3.0, < 6.0"],
  ["a name that only a major that is not admitted has", "error", REMOVED, "~> 5.0"],
  ["a name that an admitted major has", "warning", REMOVED, ">= 4.0, < 6.0"],
  ["a type, in a major that still grows", "warning", NEW_TYPE, "~> 6.0"],
  ["a type, in majors that have ended", "error", NEW_TYPE, ">= 4.0, < 6.0"],
  ["a type that an admitted major has", "warning", REMOVED_TYPE, ">= 4.0, < 6.0"],
  ["a name of a settled provider", "error", 'resource "random_pet" "a" { novelty = 1 }'],
  ["a name of a settled provider, past its pack", "warning", 'resource "random_pet" "a" { novelty = 1 }', ">= 3.99"],
  ["a read-only attribute, in a major that still grows", "warning", vpc('arn = "a"'), "~> 6.0"],
  ["a read-only attribute, in a major that has ended", "error", vpc('arn = "a"'), "~> 5.0"],
  ["a wrong type, in a major that still grows", "warning", vpc("cidr_block = []"), "~> 6.0"],
  ["a wrong type, in majors that agree", "error", vpc("cidr_block = []"), ">= 4.0, < 6.0"],
  ["a missing argument, in a major that still grows", "warning", 'resource "aws_subnet" "a" {}', "~> 6.0"],
  ["a missing argument, in majors that agree", "error", 'resource "aws_subnet" "a" {}', ">= 4.0, < 6.0"],
  ...[
    ["warning", ""],
    ["error", "~> 4.0"],
  ].map(([severity, version]) => [
    `an attribute that only tls 4 makes read-only, under "${version}",`,
    severity,
    'resource "tls_cert_request" "a" {\nprivate_key_pem = "a"\nkey_algorithm = "RSA"\n}',
    version,
  ]),
]) {
  test(`${name}: ${severity}`, () =>
    assert.deepEqual(
      findings(...module).diagnostics.map((finding) => finding.severity),
      [severity],
    ));
}

test("a warning says when the name looks like a misspelling", () => {
  const summaryOf = (text) => findings(text).diagnostics[0].summary;
  assert.equal(summaryOf(vpc('cidr_blok = "a"')), 'Unknown name "cidr_blok", which looks like a misspelling');
  assert.match(summaryOf('resource "aws_vpcs" "a" {}'), /looks like a misspelling/);
  assert.equal(summaryOf(NOVEL), 'Unknown name "novelty"');
});

test("a type that a later release may have goes unchecked", () => {
  assert.deepEqual([findings(NEW_TYPE, "~> 6.0").unchecked, findings(NEW_TYPE, "~> 5.0").unchecked], [1, 0]);
});
