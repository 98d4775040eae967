import type { Syntax } from "../src/config/decode/index.ts";

export interface Example {
  readonly title: string;
  readonly syntax: Syntax;
  readonly text: string;
}

/** The page opens with the first. */
export const EXAMPLES: readonly [Example, ...Example[]] = [
  {
    title: "A web server",
    syntax: "hcl",
    text: `variable "name" {
  type    = string
  default = "web"
}

# Comments survive in both directions.
resource "aws_instance" "web" {
  count         = 2
  ami           = "ami-0abc1234"
  instance_type = "t3.micro"

  root_block_device {
    volume_size = 20
    encrypted   = true
  }

  tags = {
    Name = "\${var.name}-\${count.index}"
  }
}
`,
  },
  {
    title: "Expressions",
    syntax: "hcl",
    text: `variable "debug" {
  default = false
}

locals {
  ports  = [80, 443]
  urls   = [for port in local.ports : format("host:%d", port)]
  digits = 9007199254740993
  script = <<-EOT
    listen \${local.ports[0]} on $\${HOST}
    %{if var.debug}verbose%{endif}
  EOT
}
`,
  },
  {
    title: "Block or argument?",
    syntax: "json",
    text: `{
  "resource": {
    "kubernetes_config_map": {
      "app": {
        "//": "Both look alike here. Only the schema says that metadata is a block.",
        "metadata": { "name": "app" },
        "data": { "mode": "fast" }
      }
    }
  }
}
`,
  },
  {
    title: "No schema",
    syntax: "json",
    text: `{
  "resource": {
    "acme_widget": {
      "main": {
        "//": "No schema is bundled for acme. Turn on Guess to carry on.",
        "rule": [{ "port": 443 }]
      }
    }
  }
}
`,
  },
];
