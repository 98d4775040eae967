// The calls that record-functions.ts puts to the engine. In each group, every function meets every list of arguments.

/** Splits at each ` ; ` and line break. */
function each(text: string): string[] {
  return text.trim().split(/\s*\n\s*| ; /);
}

function calls(names: string, ...positions: readonly string[]): string[] {
  const lists = positions
    .map(each)
    .reduce(
      (heads, choices) => heads.flatMap((head) => choices.map((choice) => (head ? `${head}, ${choice}` : choice))),
      [""],
    );
  return names.split(" ").flatMap((name) => lists.map((list) => `${name}(${list})`));
}

const raw = String.raw;
const ODD = 'null ; [] ; local.us ; sensitive("a B")';
const TEXTS = raw`"" ; "Hello, wörld_x 1a\n\r\n" ; " ß İǆ ΣΑΣ o'neil-é " ; "e\u0301👨‍👩‍👧🇩🇪\r\n<&>~*+/" ; 1.50 ; ${ODD}`;
const NUMBERS = '0 ; -0.5 ; 2.5 ; -7 ; "12" ; 1e30 ; 1/3 ; "x" ; null ; local.un ; sensitive(-1.5)';
const SEQUENCES = `[] ; ["b", "a", "", "b"] ; [1, "a", true] ; [3, 10, 2.5] ; tolist(["x"]) ; toset(["b", "a"]) ; [[1], [], [[2], toset([3])]] ; ["a", null] ; [true, "false"]
  [{ a = 1 }, { a = 2 }, { a = 1 }] ; { a = 1 } ; "text" ; null ; local.ul ; ["a", local.us] ; toset(["a", local.us]) ; ["a", sensitive("b")] ; sensitive(["a"])`;
const MAPPINGS = `{} ; { b = 1, a = "x" } ; tomap({ b = 1, a = 2 }) ; { a = ["x", "y"], b = ["y"] } ; { a = null } ; [1] ; null ; local.ua ; { a = sensitive(1) } ; sensitive({ a = 1 })`;
const VALUES = raw`${SEQUENCES} ; ${MAPPINGS} ; true ; "true" ; "1e3" ; -0.10 ; 12345678901234567890123 ; tostring(null) ; "<é\u2028\u0001\t\"\\😀>" ; [{ a = 1 }, { b = "x" }] ; { a = [1], b = "x" }`;
const PREFIXES =
  '"10.1.2.3/16" ; "010.0.0.0/30" ; "0.0.0.0/0" ; "fd00:fd12:3456:7890::/56" ; "10.0.0.0" ; "10.0.0.256/8"';
const TIMES =
  '"2024-02-29T23:05:09Z" ; "0001-01-02T00:00:00.999+05:30" ; "2023-02-29T00:00:00Z" ; "2024-01-01 00:00:00"';
const PATHS = '"text.txt" ; "./dir/../empty.txt" ; "binary.bin" ; "dir" ; "missing" ; sensitive("text.txt") ; local.us';
const LONG = "word ".repeat(40);

const YAML = raw`"a: 1\nb: [x, {c: null}]\n" ; "" ; "# only" ; "---\n" ; "a\n---\nb" ; "[yes, No, on, OFF, y, n, True, tRUE, ~, Null, '1', \"true\"]"
  "[1, -2.50, +3, 010, 0o17, 0x1F, 0b11, 1_000, 1e3, .5, 1., 1:30, -0x1F, 12345678901234567890123]" ; "[2001-12-14, 2001-12-14t21:59:43.10-05:00, 2001-1-2 3:04:05, 2001-13-01, 2001-12-14T21:59:43Z]"
  "a: &x {b: 1, c: 2}\nd:\n  <<: *x\n  c: 3\ne: *x" ; "a: &x {b: 1}\nd:\n  b: 2\n  <<: *x" ; "a: &x {b: 1}\nc: &y {b: 2, d: 3}\ne:\n  <<: [*x, *y]" ; "a: *x" ; "&a [*a]" ; "a: 1\na: 2" ; "1: a\ntrue: b\n1.50: c\ny: d"
  "~: a" ; "[1]: a" ; "a: |\n  x\n  y\nb: >-\n  x\n  y\n" ; "[!!str 1, !!int '2', !!float 3, !!bool 'yes', !!null '', !!binary aGk=]" ; "!Ref a" ; "!!int a" ; "a: [1" ; "a:\n\tb: 1" ; ".nan" ; "a: b: c" ; "\ufeffa: 1\r\nb:\r\n" ; "a: 'it''s' # c" ; "!!set {a, b}"`;

const FOR_YAML = raw`"${LONG}" ; { a = { b = ["${LONG}", { c = "${"x".repeat(78)}  y  z" }] } } ; "a\nb" ; { a = "x\n", b = "x\n\n", c = " x\ny", d = "x \ny", e = "\n", f = "a\n\nb\tc", g = "é\n😀", h = "\na" }
  [["a\nb\n", [1, []], {}], { a = [{ b = [1] }, [2]] }] ; { "${"k".repeat(130)}" = [1], "a\nb" = { c = 1 }, "" = 1 } ; "\u0000\u007f\u0085\u00a0\ufeff\r" ; "x\n\n" ; ["x\n\n"] ; 1/0 ; "a\u2028b\nc"`;

export const TERRAFORM_CALLS: readonly string[] = [
  ...calls(
    "base64encode base64sha256 base64sha512 chomp length lower md5 sha1 sha256 sha512 strrev title trimspace upper urlencode",
    TEXTS,
  ),
  ...calls("abs ceil floor signum", NUMBERS),
  ...calls("log pow max min", "2 ; 10 ; 1.1 ; -8", '0.5 ; 3 ; -2 ; 10 ; "x"'),
  ...calls("alltrue anytrue compact distinct flatten length one reverse sort sum", SEQUENCES),
  ...calls("keys values length transpose merge", MAPPINGS),
  ...calls("jsonencode yamlencode tobool tolist tomap tonumber toset tostring issensitive nonsensitive", VALUES),
  ...calls("sensitive ephemeralasnull can try", "1 ; null ; [1][2] ; local.us ; [local.us] ; { a = sensitive(1) }"),
  ...calls("try", '{ a = 1 }.b ; tonumber("x") ; null ; upper(local.us)', "2 ; [][0] ; sensitive(3)"),
  ...calls(
    "endswith startswith strcontains trim trimprefix trimsuffix split",
    '"" ; "ab" ; "abéab😀"',
    '"" ; "ab" ; "😀a" ; null',
  ),
  ...calls("split join", '"" ; ", "', `"a, 😀, " ; ${SEQUENCES}`),
  ...calls("substr", raw`"he\u0301llo👨‍👩‍👧!"`, "0 ; 1 ; -3 ; -20 ; 20 ; 1.5", "0 ; 2 ; -1 ; 20"),
  ...calls("indent", "0 ; 2 ; -1 ; 1.5", raw`"a\n\nb\n" ; ""`),
  ...calls(
    "element chunklist",
    '[] ; ["a", 1, "c"] ; tolist([1, 2, 3]) ; toset([1]) ; [local.us, sensitive("b")]',
    "0 ; 2 ; 4 ; -1 ; 1.5",
  ),
  ...calls("slice", '["a", 1, sensitive("c")] ; tolist([1, 2, 3]) ; toset([1])', "0 ; 1 ; -1", "0 ; 3 ; 4"),
  ...calls(
    "contains index",
    '[] ; ["a", 1] ; tolist(["1", "a"]) ; toset([1]) ; [local.us, "a"] ; { a = 1 } ; [sensitive("a"), null]',
    '"a" ; 1 ; null ; local.us',
  ),
  ...calls(
    "coalesce coalescelist concat",
    '"" ; null ; [] ; [1] ; tolist([1]) ; local.us ; [sensitive(1)]',
    '"b" ; 2 ; ["b"] ; tolist(["b"]) ; toset([2]) ; null',
  ),
  ...calls("merge", MAPPINGS, "{ a = 5, z = [] } ; tomap({ z = 1 }) ; null"),
  ...calls(
    "lookup",
    '{ a = 1, n = null } ; tomap({ a = "x" }) ; { a = sensitive(1) } ; sensitive({ a = 1 }) ; [1]',
    '"a" ; "b" ; "b", 2 ; "n", 2 ; "b", [] ; "b", null ; "a", sensitive(2) ; "b", sensitive(2) ; sensitive("a")',
  ),
  ...calls(
    "setintersection setsubtract setunion setproduct zipmap",
    '[] ; ["b", "a"] ; [1, 2] ; toset(["1", "a"]) ; [sensitive("a"), "b"]',
    '[] ; ["a", "c"] ; [2, "x"] ; tolist([10, 2]) ; [[1], [2]] ; ["a", local.us]',
  ),
  ...calls("matchkeys", '["a", "b", "c"] ; [] ; [1]', '["x", "y", "x"] ; [1, 2, 3] ; []', '["x", "2"] ; []'),
  ...calls(
    "range",
    "0 ; 3 ; -3 ; 2.5 ; 1025 ; 1, 4 ; 4, 1 ; 1, 2, 0.25 ; 0, 1, 0.1 ; 10, 5, -2 ; 1, 5, -1 ; 1, 5, 0 ; 1, 1, 0 ; 1, 2, 3, 4 ; local.un",
  ),
  ...calls(
    "parseint",
    '"100" ; "-fF" ; "+zZ" ; "" ; "1_0" ; "123456789012345678901234567890" ; 10',
    "2 ; 16 ; 36 ; 62 ; 1",
  ),
  ...calls(
    "format",
    '"%v" ; "%#v" ; "%s" ; "%q" ; "%d" ; "%t" ; "%5.1f" ; "%e" ; "%g"',
    raw`"é<\n" ; "12" ; 1234567 ; -0.25 ; 0.00001 ; true ; null ; { b = [1], a = null } ; local.us ; sensitive(1)`,
  ),
  ...calls(
    "format",
    '"%05d|" ; "%-5d|" ; "%+d" ; "% d" ; "%.3d" ; "%#x" ; "%X" ; "%#o" ; "%b" ; "%-05d|" ; "%08.2f" ; "%.0f" ; "%+.2E" ; "%.3g" ; "%G" ; "%06v|" ; "%-6s|" ; "%.1s" ; "%.0s" ; "%.0d" ; "%6t"',
    "0 ; -255 ; 2.5 ; 1e25",
  ),
  ...calls(
    "format",
    '"" ; "%%" ; "%" ; "%z" ; "%s %s" ; "%[2]s %[1]s %s" ; "%[3]s" ; "%[2]s" ; "%[0]s" ; "%5%"',
    '"a" ; "a", "b"',
  ),
  ...calls(
    "formatlist",
    '"%s-%v"',
    '"a" ; [] ; ["a", "b"] ; toset(["b", "a"]) ; ["a", local.us] ; local.ul ; [sensitive("a"), "b"]',
    "1 ; [1, 2] ; [1] ; null",
  ),
  ...calls(
    "regex regexall",
    raw`"[a-z]+" ; "(\\d)(x)?" ; "(?P<k>\\w+)=(?P<v>\\d*)" ; "(?P<k>a)(b)" ; "x*" ; "(?i)^É.$" ; "\\pL\\b" ; "(" ; "a(?=b)" ; "(a)\\1" ; "[[:digit:]]{2}" ; "(?m)^.|\\z"`,
    raw`"" ; "ab=12 c=\nxx" ; "é😀"`,
  ),
  ...calls(
    "replace",
    '"" ; "abca😀"',
    raw`"" ; "a" ; "/" ; "//" ; "/(a)(?P<n>b)?/" ; "/b*/" ; "/(/"`,
    '"" ; "[$1|$n|$${1}x|$1x|$$|$0|$]" ; "$&"',
  ),
  ...calls(
    "base64decode",
    raw`"aGk=" ; "aGk" ; "aG\nk=" ; "aG k=" ; "/w==" ; "" ; "aGl=" ; "_-__" ; sensitive("aGk=")`,
  ),
  ...calls(
    "textencodebase64",
    '"" ; "aé€" ; "é" ; "日本"',
    '"UTF-16LE" ; "utf-16" ; "UTF-8" ; "ISO-8859-1" ; "windows-1252" ; "Shift_JIS" ; "utf8" ; "nope"',
  ),
  ...calls(
    "textdecodebase64",
    '"aABpAA==" ; "//5oAA==" ; "gOk=" ; "aA==" ; "!"',
    '"UTF-16LE" ; "UTF-16" ; "UTF-8" ; "ISO-8859-1" ; "windows-1252"',
  ),
  ...calls(
    "jsondecode",
    raw`"{\"a\": [1.50, null, \"\\u00e9\\ud83d\", {}], \"b\": 1e40}" ; "" ; " true " ; "null" ; "[1,]" ; "1 2" ; "{\"a\":1,\"a\":2}" ; "{\"a\":1,\"a\":\"b\"}" ; "01" ; "\ufeff1" ; "12345678901234567890123.5" ; ${ODD}`,
  ),
  ...calls(
    "csvdecode",
    raw`"a,b\n1,2\n\n3,\"x,\"\"y\n\"\n" ; "a,b\r\n 1, 2\r\n" ; "a" ; "" ; "a,a\n1,2" ; "a,b\n1" ; "a\n1\"2" ; "a\n\"1" ; "\ufeffa,\n1,2" ; "a\n\"\"\n" ; ${ODD}`,
  ),
  ...calls("yamldecode", YAML),
  ...calls("yamlencode", FOR_YAML),
  ...calls("cidrnetmask", `${PREFIXES} ; "1.2.3.4/32" ; "1.2.3.4/33" ; "1.2.3/8"`),
  ...calls(
    "cidrhost",
    `${PREFIXES} ; "::ffff:1.2.3.4/120" ; "1:0:0:2:0:0:0:0/64"`,
    "0 ; 3 ; 4 ; -1 ; -5 ; 1.5 ; 18446744073709551615",
  ),
  ...calls("cidrsubnet", PREFIXES, "0, 0 ; 2, 3 ; 2, 4 ; 8, 255 ; 40, 5 ; 2, -1"),
  ...calls("cidrsubnets", PREFIXES, "4, 4, 8, 4 ; 1, 2, 2 ; 1, 1, 1 ; 0 ; 33 ; []..."),
  ...calls(
    "formatdate",
    raw`"YYYY-MM-DD'T'hh:mm:ssZ" ; "YY M MMM MMMM D EEE EEEE" ; "h H HH AA aa m s ZZZ ZZZZ ZZZZZ" ; "h 'o''clock' '' é" ; "YYY" ; "x" ; "'open"`,
    TIMES,
  ),
  ...calls("timeadd", TIMES, '"1h30m" ; "-1.5h" ; "1ms" ; "0" ; "1d" ; "" ; "1" ; "+.5s" ; "9999999h"'),
  ...calls("timecmp", TIMES, '"2024-03-01T00:05:09+01:00" ; "2024-02-29T23:05:09.000000001Z"'),
  ...calls(
    "uuidv5",
    '"dns" ; "url" ; "oid" ; "x500" ; "743ac3c0-3bf7-4a5b-9e6c-59360447c757" ; "nope"',
    '"example.com" ; "é"',
  ),
  ...calls("basename dirname", '"" ; "/" ; "a" ; "a/b/" ; "/a//b/../c.txt" ; "../a" ; "a/." ; null'),
  ...calls("abspath pathexpand", '"/a/../b/" ; "/" ; null'),
  ...calls(
    "file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 filesha512",
    PATHS,
  ),
  ...calls(
    "fileset",
    '"dir" ; "./dir/sub/" ; "missing"',
    '"*" ; "**" ; "**/*.txt" ; "*/*" ; "sub/*" ; "*.{txt,json}" ; "[^a].*" ; "?.txt" ; "../*.json" ; "[" ; "a.txt"',
  ),
  ...calls(
    "templatefile",
    '"hello.tftpl" ; "loop.tftpl" ; "lone.tftpl" ; "nested.tftpl" ; "broken.tftpl" ; "missing"',
    '{ name = "x", all = { b = "c", a = "d" } } ; {} ; { name = sensitive("x"), all = [local.us] } ; { name = null, all = null } ; { "a b" = 1 } ; []',
  ),
  ...calls(
    "templatestring",
    'local.template ; local.lone ; local.us ; "literal"',
    '{ name = 1 } ; {} ; { name = sensitive("x") } ; { name = [1] } ; { name = local.us }',
  ),
  ...calls(
    "convert",
    '"1" ; ["1", 1] ; { a = "2" } ; null ; sensitive("1")',
    "number ; set(string) ; object({ a = number, b = optional(string) }) ; any ; list ; 1",
  ),
  ...calls("rsadecrypt", '"aGk=" ; "!"', '"no key"'),
  ...calls("bcrypt", "null ; [] ; local.us"),
  ...calls("base64gzip", "null ; [] ; local.us"),
  ...each(raw`uuid() ; timestamp() ; bcrypt("a") ; uuid(1) ; timestamp(1) ; plantimestamp(1) ; pathexpand("~other/a") ; pathexpand("a/~") ; upper() ; upper("a", "b") ; max() ; concat() ; merge() ; coalesce() ; try() ; setproduct([1])
    max([1, 5, 2]...) ; max(1...) ; max(sensitive([1, 2])...) ; max(local.ul...) ; core::upper("a") ; join("-", ["a"], ["b"]) ; join("-") ; 1 / length([1, 2, 3]) ; length([1]) / length([1, 2, 3]) ; pow(2, 0.5) * 3 ; parseint("1", 10) / parseint("3", 10)
    sum([0.1, 0.2]) ; tostring(pow(10, 400)) ; tostring(log(0, 2)) ; format("%f %v", 1/0, -1/0) ; ceil(1e-30) ; floor(-1e-30) ; pow(1.07, 30) ; log(1000, 10) ; log(125, 5) ; pow(2, 64) ; pow(7, 0.3) ; pow(10, -5)
    [for x in toset([{ a = 10 }, { a = 9 }, { a = 1 }]) : x.a] ; [for x in toset([["b"], ["a", "z"], []]) : x] ; tolist(toset([true, false])) ; toset([tomap({ b = 1 }), tomap({ a = 2 })]) ; setproduct(toset(["a b", "a"]), [1])
    [for x in sensitive([1]) : x] ; [for x in [sensitive(1), 2] : x] ; { (sensitive("a")) = 1 } ; true ? 1 : sensitive(2) ; sensitive(true) ? [1] : [2] ; [1, 2][sensitive(0)] ; sensitive({ a = 1 }).a ; "a${"$"}{sensitive(1)}"
    [sensitive(1)] == [1] ; !sensitive(true) ; sensitive(1) + 1 ; true || sensitive(false) ; sensitive([{ a = 1 }])[*].a ; [for x in [1] : x if sensitive(true)] ; { for x in [1] : sensitive("k") => x } ; [for x in toset([local.us]) : 1]`),
];

/** Here the engine gives a wrong address, or an order that it cannot know yet. terrajson refuses, or gives an unknown. */
export const LEFT_OUT: RegExp = /^cidrhost\("::ffff:|^cidrsubnet\(.*, -1\)$|^reverse\(toset\(\["a", local\.us/;

export const OPENTOFU_CALLS: readonly string[] = [
  ...calls("urldecode", '"a+b%20%C3%A9" ; "" ; "%zz" ; "%" ; null'),
  ...calls("base64gunzip", '"H4sIAAAAAAAA/ypJLS4BAAAA//8BAAD//wx+f9gEAAAA" ; "aGk=" ; "!"'),
  ...calls(
    "cidrcontains",
    '"10.0.0.0/16" ; "fd00::/64"',
    '"10.0.1.1" ; "10.1.0.0" ; "10.0.0.0/8" ; "10.0.4.0/24" ; "fd00::1" ; "x"',
  ),
  'templatefile("nested.tftpl", {})',
  'templatestring("a$${b}", { b = 1 })',
];
