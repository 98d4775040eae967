terraform {
  required_providers {
    null   = { source = "hashicorp/null" }
    random = { source = "hashicorp/random" }
  }
}

variable "release" {
  type    = string
  default = "1.0"
}

variable "legacy_ids" {
  type    = map(string)
  default = {}
}

resource "terraform_data" "release" {
  input = var.release
}

resource "random_password" "admin" {
  length  = 20
  keepers = { release = var.release }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [keepers, special]
    replace_triggered_by  = [terraform_data.release]

    precondition {
      condition     = startswith(var.release, "1.")
      error_message = "Only releases 1.x are supported."
    }

    postcondition {
      condition     = self.length >= 16
      error_message = "The password is too short."
    }
  }
}

resource "random_uuid" "legacy" {
  for_each = var.legacy_ids
}

resource "null_resource" "deploy" {
  count      = 2
  triggers   = { release = terraform_data.release.id }
  depends_on = [random_password.admin, random_uuid.legacy]

  provisioner "local-exec" {
    command     = "echo ${self.id} ${count.index}"
    environment = { RELEASE = var.release }
    on_failure  = continue
  }

  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.triggers.release}"
  }

  lifecycle {
    prevent_destroy      = false
    replace_triggered_by = [random_password.admin.result]
  }
}

import {
  for_each = var.legacy_ids
  to       = random_uuid.legacy[each.key]
  id       = each.value
}

moved {
  from = random_password.root
  to   = random_password.admin
}

removed {
  from = null_resource.seed
  lifecycle {
    destroy = false
  }
}

check "deployed" {
  assert {
    condition     = length(null_resource.deploy) == 2
    error_message = "Two deployments are expected."
  }
}

output "password" {
  value      = random_password.admin.result
  sensitive  = true
  depends_on = [null_resource.deploy]
}
