resource "terraform_data" "u" {}

locals {
  us       = terraform_data.u.id
  un       = length(terraform_data.u.id)
  ul       = split(",", terraform_data.u.id)
  ua       = jsondecode(terraform_data.u.id)
  template = "Hi $${name}"
  lone     = "$${name}"
}
