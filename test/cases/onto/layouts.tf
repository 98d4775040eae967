# Licence.

/* One list of each layout. */
locals {
  # About lines.
  lines = [
    "a", # REMOVE after audit
    # About b.
    "b",

    // Section.

    { x = 1, y = 2 }, /* c */
    "last"
  ]
  inline = ["a", "b", "c"] # After.
  packed = ["a", "b",      # After b.
    "c", /* Before d. */ "d",
  "e"]
  leading = [
    "a"
    , "b"
    , "c"
  ]
  texts = [
    <<-EOT
      one
      two
    EOT
    ,
    "b",
    <<EOT
last
EOT
  ]
  empty = []
  open = [
    # Nothing yet.
  ]
  spaced = { a = 1, b = { c = [1, 2] }, "d e" : 3 }
  commas = {
    a   = 1,
    bbb = 2, # Two.
    c   = 3
  }
  mixed = { a = 1 # One.
    b = <<-EOT
      text
    EOT
  c = 3 }
  none = {}
  merged = merge(
    var.tags, # Theirs.
    {
      # Ours.
      Name = "${var.name}-x"
    },
  )
  chosen = (
    var.a # If.
    ? [for x in var.list : x if var.b]
    : null
  )
  legacy = "${lookup(var.map, "a", ["b"])}-x"
}
locals { alone = [1, 2] }
locals {}
resource "acme_thing" "a" { # Header.
  settings = { a = 1 }
  rule { port = 1 }

  # Second.
  rule {
    port = 2 # Two.
    inner {}
  }
  rule {
    # Nothing.
  }
  last = [1]
} # End.

variable "a" {
  default = { ttl = 60 * 60, list = [1, 2] }
}
variable "b" { default = ["x"] }
# Closing.
