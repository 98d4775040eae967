terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

provider "random" {}

provider "random" {
  alias = "spare"
}

variable "regions" {
  type    = set(string)
  default = ["north", "south"]
}

locals {
  settings = { title = "Shop", port = 8080 }
}

module "primary" {
  source    = "./site"
  providers = { random = random.spare }
  title     = local.settings.title
  ports     = [local.settings.port, 443]
}

module "regional" {
  source     = "./site"
  for_each   = var.regions
  title      = "${module.primary.slug}-${each.value}"
  options    = { cached = true }
  depends_on = [random_integer.priority]
}

module "standby" {
  source = "./site"
  count  = length(var.regions) > 1 ? 1 : 0
  title  = "standby-${count.index}"
}

resource "random_integer" "priority" {
  provider = random.spare
  min      = 1
  max      = module.primary.port_count + 10
}

output "slugs" {
  value = concat([module.regional["north"].slug], module.standby[*].slug)
}

output "standby_ports" {
  value = module.standby[0].port_count
}
