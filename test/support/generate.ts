import fc from "fast-check";

// Generators of source text. They lean towards what trips converters up: escapes, strip markers, heredocs and layout.

const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((texts) => texts.join(""));
const many = (part, maxLength = 5) => fc.array(part, { maxLength }).map((texts) => texts.join(""));
const one = (...options) => fc.constantFrom(...options);

const TEXT = [
  "a",
  "b c",
  " ",
  "  ",
  "\t",
  "$",
  "$$",
  "%",
  "%%",
  "$${",
  "%%{",
  "{",
  "}",
  "~",
  "#",
  "//",
  "/*",
  "é",
  "e\u0301",
  "\u0301",
  "😀",
  "\u00a0",
  "\u0085",
  "EOT",
  "'",
  "<<E",
];
const QUOTED_TEXT = one(
  ...TEXT,
  "\\n",
  "\\n",
  "\\r",
  "\\r\\n",
  "\\t",
  '\\"',
  "\\\\",
  "\\u0024",
  "\\u0025",
  "\\u007b",
  "\\ufeff",
  "\\u0008",
  "\\u2028",
  "\\U0001F600",
);
const RAW_TEXT = one(...TEXT, "\n", "\n", "\n  ", "\n    ", "\n\t", "\r\n", "\\", "\\n", '"');
const BARE_TEXT = fc.oneof({ weight: 9, arbitrary: RAW_TEXT }, { weight: 1, arbitrary: one("\r", "\ufeff", "\b") });

/** White space where line breaks are free. */
const gap = fc.oneof(
  { weight: 8, arbitrary: one("", " ") },
  { weight: 2, arbitrary: one("\n", "\n    ", "\r\n") },
  { weight: 1, arbitrary: one(" /* c } */ ", ' # c " ${\n', " // c\n") },
);
const sequence = (opener, content) =>
  join(opener, one("{", "{", "{", "{~"), gap, content, gap, one("}", "}", "}", "~}"));
const list = (item, open, close) =>
  fc
    .tuple(fc.array(join(gap, item, gap), { maxLength: 3 }), one("", ","))
    .map(([items, comma]) => `${open}${items.join(",")}${items.length > 0 ? comma : ""}${close}`);

const NUMBER = fc.oneof(
  fc.nat(12).map(String),
  one(
    "007",
    "0.1",
    "0.2",
    "1.50",
    "1e3",
    "1.5E-3",
    "9007199254740993",
    "123456789012345678901234567890",
    "0.1234567890123456789012345",
    "1e160",
    "3e-170",
  ),
  fc.tuple(fc.nat(), fc.nat()).map(([whole, fraction]) => `${whole}.${fraction}`),
);
const KEY = one(
  "a",
  "b",
  "c-d",
  "null",
  "true",
  '"for"',
  '"a b"',
  '"//"',
  '"$${k}"',
  '""',
  "007",
  "1.50",
  "__proto__",
  '"e\\u0301"',
  '"é"',
);

const depthIdentifier = fc.createDepthIdentifier();
const choose = (...options) => fc.oneof({ maxDepth: 4, depthSize: "medium", depthIdentifier }, ...options);

/** `useScope` lets expressions call functions and read `SCOPE`. Without it they are constants. */
function grammar(useScope) {
  const scoped = (...options) => (useScope ? options : []);
  return fc.letrec((tie) => {
    const [number, bool, string, scalar, collection, any] = [
      "number",
      "bool",
      "string",
      "scalar",
      "collection",
      "any",
    ].map((name) => tie(name));
    const wrapped = (inner) => join("(", gap, inner, gap, ")");
    const conditional = (branch) => join("(", bool, gap, " ? ", gap, branch, gap, " : ", branch, ")");
    const parts = (text, inner) =>
      many(
        fc.oneof(
          { weight: 5, arbitrary: text },
          { weight: 2, arbitrary: sequence("$", scalar) },
          { weight: 1, arbitrary: inner },
        ),
        7,
      );
    const directive = (text, name) =>
      choose(
        text,
        join(
          sequence("%", join("if ", bool)),
          tie(name),
          fc.oneof(one(""), join(sequence("%", "else"), tie(name))),
          sequence("%", "endif"),
        ),
        join(
          sequence("%", one("for v in [1, 2]", 'for k, v in { x = "y" }', "for v in []")),
          tie(name),
          one("", "${v}"),
          sequence("%", "endfor"),
        ),
      );
    const heredoc = join(
      one("<<END\n", "<<-END\n", "<<-END\n  ", "<<-END\r\n    "),
      tie("raw"),
      one("\n", "\n  ", "\r\n"),
      "END\n",
    );
    const entry = join(
      fc.oneof(
        { weight: 5, arbitrary: KEY },
        { weight: 1, arbitrary: wrapped(scalar) },
        { weight: 1, arbitrary: join('"', tie("quoted"), '"') },
      ),
      one(" = ", "=", ": "),
      any,
    );
    return {
      number: choose(
        NUMBER,
        join("-", NUMBER),
        join(number, one(" + ", " - ", " * ", " / ", " % ", "*"), number),
        wrapped(number),
        conditional(number),
        ...scoped(one("local.n"), join("max(", gap, number, ", ", number, gap, ")")),
      ),
      bool: choose(
        one("true", "false"),
        join("!", wrapped(bool)),
        join(number, one(" < ", " >= ", " == "), number),
        join(bool, one(" && ", " || "), bool),
        wrapped(join(any, one(" == ", " != "), any)),
      ),
      quoted: parts(QUOTED_TEXT, directive(QUOTED_TEXT, "quoted")),
      raw: parts(RAW_TEXT, directive(RAW_TEXT, "raw")),
      bare: parts(BARE_TEXT, directive(BARE_TEXT, "bare")),
      heredoc,
      string: choose(
        join('"', many(QUOTED_TEXT), '"'),
        join('"', tie("quoted"), '"'),
        wrapped(heredoc),
        conditional(string),
        ...scoped(one("local.s"), join("upper(", string, ")")),
      ),
      scalar: choose(NUMBER, number, bool, string),
      collection: choose(
        one("[]", "{}", "[1, 2]", '{ a = "x" }'),
        list(any, "[", "]"),
        join("{", gap, many(join(entry, one(", ", "\n", ",\n", " # c\n")), 3), "}"),
        join(
          "[",
          gap,
          "for k, v in ",
          collection,
          gap,
          " : ",
          gap,
          fc.oneof(one("k", "v", "[k, v]"), any),
          fc.oneof(one(""), join(" if ", bool)),
          gap,
          "]",
        ),
        join(
          "{",
          gap,
          "for k, v in ",
          collection,
          " : ",
          gap,
          one("k", '"k${k}"', '"same"'),
          " => ",
          gap,
          one("v", "v...", "k"),
          gap,
          "}",
        ),
        conditional(collection),
        join(collection, one("[*]", ".*", "[*].a")),
        ...scoped(
          one("local.o.list[*].a", "local.o.list.*.a"),
          join("concat(", gap, list(list(any, "[", "]"), "[", "]"), "...", gap, ")"),
        ),
      ),
      any: choose(
        NUMBER,
        scalar,
        one("null"),
        string,
        collection,
        conditional(any),
        join('"${', gap, any, gap, '}"'),
        join(collection, one("[0]", ".a", '["a"]', ".1")),
        join(bool, " ? ", any, " : ", any),
      ),
    };
  });
}

/** What generated expressions may refer to. */
export const SCOPE = 'locals {\n  n = 5\n  s = "$${s}"\n  o = { list = [{ a = 1 }, { a = "x" }] }\n}\n';

const [constant, scopedGrammar] = [grammar(false), grammar(true)];
const expressionOf = ({ any, collection, heredoc, quoted, bool }) =>
  fc.oneof(any, collection, heredoc, join('"', quoted, '"'), join(bool, ' ? "" : ', heredoc), list(heredoc, "[", "]"));

/** The source of an argument's value. Some are invalid, and some fail to evaluate. */
export const constantExpression = expressionOf(constant);
export const expression = expressionOf(scopedGrammar);

/** A JSON value whose strings and keys are templates. */
export const jsonValue = (() => {
  const text = fc.oneof(
    scopedGrammar.bare,
    join(scopedGrammar.bare, "\n", scopedGrammar.bare, "\n"),
    join("${", gap, scopedGrammar.any, gap, "}"),
  );
  const key = fc.oneof(
    one("a", "for", "null", "a b", "//", "", "007", "$${k}", "${local.s}", "x${local.n}"),
    many(RAW_TEXT, 2),
  );
  return fc.oneof(
    { weight: 4, arbitrary: text },
    { weight: 1, arbitrary: fc.array(text, { maxLength: 3 }) },
    { weight: 1, arbitrary: fc.dictionary(key, text, { maxKeys: 2 }) },
  );
})();

const comment = fc.oneof(
  { weight: 4, arbitrary: one("") },
  { weight: 1, arbitrary: one("# note\n", "// name: x\n", "/* a\n * b */\n", "####\n\n", "# (end): y\n") },
);
const dynamic = (type, content) =>
  join(`dynamic "${type}" {\nfor_each = `, one("[1]", "[1, 2]", "local.o.list"), "\ncontent {\n", content, "}\n}\n");
const blocks = (type, content) =>
  many(join(comment, fc.oneof(join(`${type} {\n`, content, "}\n"), dynamic(type, content))), 4);

/** A whole module, given a generator of valid values and one of valid constants. */
export function module(value, literal) {
  const argument = (name, of = value) => fc.oneof(one(""), join(comment, `${name} = `, of, "\n"));
  const references = one("[]", "[a.b]", '[a.b[0], "c.d"]', "[\n  a.b, # why\n  module.m,\n]");
  const bodies = [
    [
      'variable "NAME"',
      argument("default", literal),
      argument("type", one("any", "list", "object({ a = optional(list(number), [1 + 1]), b = set(string) })")),
      argument("description", one('"$${a}"', "<<E\n%%{b}\nE")),
    ],
    ["locals", argument("NAME_a"), argument("NAME_b")],
    ['output "NAME"', join("value = ", value, "\n"), argument("depends_on", references)],
    [
      'module "NAME"',
      one('source = "./m"\n'),
      argument("type"),
      argument("providers", one("{ aws = aws.east }", "{\n  aws.a = aws\n}")),
    ],
    [
      'resource "terraform_data" "NAME"',
      argument("input"),
      argument("count"),
      many(
        join(
          'provisioner "',
          one("local-exec", "remote-exec"),
          '" {\n',
          argument("when", one("destroy", '"create"')),
          "}\n",
        ),
        3,
      ),
    ],
    [
      'resource "aws_security_group" "NAME"',
      argument("tags"),
      blocks("ingress", join(argument("from_port"), argument("self", one("true", "null")))),
      join("lifecycle {\n", argument("ignore_changes", one("all", '[tags["a"], name]')), "}\n"),
    ],
    [
      'data "aws_iam_policy_document" "NAME"',
      blocks("statement", join(argument("sid"), blocks("principals", argument("type")))),
    ],
  ];
  const block = fc.oneof(
    ...bodies.map(([header, ...items]) => join(comment, `${header} {\n`, ...items, comment, "}\n")),
  );
  return fc
    .array(block, { maxLength: 5 })
    .map((texts) => texts.map((text, at) => text.replaceAll("NAME", `n${at}`)).join(""));
}
