terraform {
  required_providers {
    null  = { source = "hashicorp/null", version = "~> 3, != 3.1, > 2.0.1, = 3.3.0, ~> 3.3.0, >= 3" }
    rand  = { source = "hashicorp/random" }
    tls   = { source = "hashicorp/tls", version = "4.3.0" }
    cloud = { source = "hashicorp/cloudinit" }
  }
}
provider "null" { alias = "other" }
provider "rand" {}
provider "tls" {
  alias = "proxied"
  proxy { from_env = false }
}

variable "none" { default = null }
variable "text" {
  type    = string
  default = 5
  validation {
    condition     = var.text != ""
    error_message = "Empty."
  }
}
variable "secret" {
  default   = { k = "FAKE-default" }
  sensitive = true
}
locals { m = { "a b" = [{ c = 1 }], "q\"$${" = 2 } }

resource "terraform_data" "refs" {
  for_each = { a = 1, "b\"c" = 2 }
  input = [
    local.m["a b"][0].c, local.m["q\"$${"], local.m["a b"].0, local.m["a b"][*].c, local.m[var.text == "" ? "a b" : "a b"][0],
    [for k, v in local.m : "${k}${each.key}" if v != var.none], "%{for x in [var.text]}${x}%{endfor}%{if var.text != ""}${path.module}%{endif}",
    { (var.text) = terraform.workspace, text = resource.terraform_data.counted[0].input },
    module.a[0].out, module.a[0], module.a, module.own, module.own.out.x, data.cloudinit_config.c.part[0].content,
  ]
  depends_on = [terraform_data.counted[1], module.own, data.cloudinit_config.c]
  lifecycle {
    precondition {
      condition     = each.value > 0
      error_message = "Low."
    }
  }
}
resource "terraform_data" "counted" {
  count            = 1 + 1
  input            = [true ? 1 : var.text, [for x in [1, 2] : x * 2], "a${1}", -0.5, null]
  triggers_replace = null
  provisioner "local-exec" {
    command     = "true"
    environment = { A = var.text }
    on_failure  = continue
  }
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.id} ${count.index}"
  }
}
resource "null_resource" "aliased" {
  provider = null.other
  triggers = { a = "overridden" }
}
resource "random_password" "p" {
  provider = rand
  length   = 12
  keepers  = var.secret
}
data "cloudinit_config" "c" {
  provider = cloud
  part { content = "one" }
  dynamic "part" {
    for_each = ["two"]
    content { content = part.value }
  }
  part { content = var.text }
}
data "cloudinit_config" "later" {
  provider = cloud
  part { content = terraform_data.counted[0].id }
}
module "a" {
  source    = "./a"
  count     = 1
  providers = { null = null, null.named = null.other }
  key       = "FAKE-argument"
}
module "own" { source = "./own" }
module "legacy" { source = "./legacy" }
output "whole" {
  value      = terraform_data.counted[*].input
  depends_on = [module.own]
}
output "empty" { value = {} }
