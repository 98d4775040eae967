terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "title" {
  type = string
}

variable "ports" {
  type    = list(number)
  default = [80]
}

variable "options" {
  type    = object({ cached = bool, ttl = optional(number) })
  default = { cached = false }
}

resource "random_string" "suffix" {
  length  = 6
  special = var.options.cached
}

output "slug" {
  value = "${lower(var.title)}-${random_string.suffix.result}"
}

output "port_count" {
  value = length(var.ports)
}
