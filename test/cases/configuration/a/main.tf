terraform {
  required_providers {
    null = { source = "hashicorp/null", version = ">= 1", configuration_aliases = [null.named] }
    time = { source = "hashicorp/time" }
  }
}
variable "key" { sensitive = true }
resource "null_resource" "named" { provider = null.named }
resource "null_resource" "plain" {}
resource "time_static" "t" { rfc3339 = "2020-01-01T00:00:00Z" }
module "b" { source = "./b" }
output "out" { value = 1 }
output "secret" {
  value     = "FAKE-output"
  sensitive = true
}
