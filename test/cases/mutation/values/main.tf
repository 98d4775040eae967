variable "name" {
  type    = string
  default = "shop"
  validation {
    condition     = length(var.name) > 2 && can(regex("^[a-z]+$", var.name))
    error_message = "The name is three or more small letters."
  }
}

variable "replicas" {
  type     = number
  default  = 2
  nullable = false
}

variable "public" {
  type    = bool
  default = false
}

variable "zones" {
  type    = list(string)
  default = ["a", "b"]
}

variable "tags" {
  type    = map(string)
  default = { team = "web" }
}

variable "network" {
  type = object({
    cidr    = string
    bits    = optional(number, 4)
    subnets = list(object({ label = string, size = number }))
  })
}

locals {
  prefix   = "${lower(var.name)}-${terraform.workspace}"
  total    = var.replicas * length(var.zones) + 1
  labels   = merge(var.tags, { Name = local.prefix })
  ranges   = [for at, zone in var.zones : cidrsubnet(var.network.cidr, var.network.bits, at)]
  sizes    = { for subnet in var.network.subnets : subnet.label => subnet.size if subnet.size > 0 }
  exposure = var.public && local.total > 2 ? "public" : "private"
  limits   = { cpu = 2, memory = { soft = 512, hard = 1024 } }
  banner   = "%{for zone in var.zones}${upper(zone)} %{endfor}%{if !var.public}internal%{endif}"
  owner    = try(var.tags["owner"], lookup(local.labels, "team", "nobody"))
}

resource "terraform_data" "zone" {
  for_each = toset(var.zones)
  input    = format("%s-%s", local.prefix, each.key)
}

resource "terraform_data" "replica" {
  count            = var.replicas
  input            = element(local.ranges, count.index)
  triggers_replace = [local.exposure, local.limits.memory.soft / 2]
}

output "summary" {
  description = "What was made."
  value = jsonencode({
    first  = terraform_data.replica[0].id
    all    = join(",", terraform_data.replica[*].id)
    zone   = terraform_data.zone["a"].output
    labels = var.network.subnets[*].label
    sizes  = keys(local.sizes)
    text   = trimspace(replace(local.banner, "  ", " "))
    owner  = coalesce(local.owner, basename(path.module))
  })
}
