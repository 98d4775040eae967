variable "b" { type = bool }
variable "s" { type = string }
variable "n" { type = number }
variable "l" { type = list(object({ a = string })) }
variable "st" { type = set(string) }
variable "m" { type = map(string) }
variable "o" { type = object({ a = string }) }
variable "any" {}
variable "sec" {
  type      = map(string)
  sensitive = true
}
resource "random_pet" "one" {}
resource "random_pet" "many" { count = 2 }
resource "random_pet" "each" { for_each = var.m }
module "one" { source = "./m" }
module "many" {
  source = "./m"
  count  = 2
}
module "each" {
  source   = "./m"
  for_each = var.m
}
