locals {
  parameters = {
    host     = { value = "db.example.com", description = "Where the database is" }
    zones    = { values = ["eu-west-1a", "eu-west-1b"] }
    password = { value = "not a secret", secure_type = true }
    release  = { value = "1.4.0", ignore_value_changes = true, tier = "Advanced" }
  }
}

module "parameter" {
  source   = "./repository"
  for_each = local.parameters

  name                 = "/shop/${each.key}"
  value                = try(each.value.value, null)
  values               = try(each.value.values, [])
  description          = try(each.value.description, null)
  secure_type          = try(each.value.secure_type, false)
  tier                 = try(each.value.tier, null)
  ignore_value_changes = try(each.value.ignore_value_changes, false)
}

output "all" {
  value     = module.parameter
  sensitive = true
}
