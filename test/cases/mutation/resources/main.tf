terraform {
  required_version = ">= 1.5"
  required_providers {
    random = { source = "hashicorp/random", version = "~> 3.0" }
    tls    = { source = "hashicorp/tls", version = "~> 4.0" }
  }
}

variable "hosts" {
  type    = map(object({ domain = string, hours = number }))
  default = { web = { domain = "example.com", hours = 24 } }
}

variable "subjects" {
  type    = list(object({ company = string, country = string }))
  default = []
}

variable "words" {
  type    = number
  default = 2
}

locals {
  uses  = ["server_auth", "digital_signature"]
  names = [for pet in random_pet.node : pet.id]
}

resource "random_id" "serial" {
  byte_length = 4
  keepers     = { words = var.words }
}

resource "random_pet" "node" {
  count     = 2
  length    = var.words
  prefix    = "${random_id.serial.hex}-${count.index}"
  separator = "-"
}

resource "random_shuffle" "order" {
  input        = local.names
  result_count = min(var.words, 2)
}

resource "tls_private_key" "host" {
  for_each  = var.hosts
  algorithm = "ECDSA"
}

resource "tls_self_signed_cert" "host" {
  for_each              = var.hosts
  private_key_pem       = tls_private_key.host[each.key].private_key_pem
  validity_period_hours = each.value.hours
  allowed_uses          = local.uses
  dns_names             = concat([each.value.domain], random_shuffle.order.result)
  is_ca_certificate     = false

  subject {
    common_name = random_pet.node[0].id
  }
}

resource "tls_cert_request" "web" {
  private_key_pem = tls_private_key.host["web"].private_key_pem

  dynamic "subject" {
    for_each = var.subjects
    iterator = entry
    content {
      organization = entry.value.company
      country      = upper(entry.value.country)
    }
  }
}

data "tls_public_key" "web" {
  private_key_pem = tls_private_key.host["web"].private_key_pem
  depends_on      = [tls_cert_request.web]
}

output "fingerprint" {
  value = data.tls_public_key.web.public_key_fingerprint_sha256
}

output "expiry" {
  value = { for name, cert in tls_self_signed_cert.host : name => cert.validity_end_time }
}
