module "base" {
  source = "./repository"

  namespace   = "Example Corp"
  environment = "euw1"
  stage       = "Prod"
  name        = "Shop_Front"
  attributes  = ["blue", "", "blue"]

  tags               = { Owner = "shop" }
  additional_tag_map = { propagate_at_launch = true }
  descriptor_formats = { stack = { format = "%v/%v", labels = ["environment", "stage"] } }
}

module "part" {
  source = "./repository"
  for_each = {
    short = { id_length_limit = 16 }
    upper = { label_value_case = "upper", label_key_case = "lower", delimiter = "." }
    off   = { enabled = false }
  }

  context          = module.base.context
  attributes       = [each.key]
  enabled          = lookup(each.value, "enabled", null)
  delimiter        = lookup(each.value, "delimiter", null)
  id_length_limit  = lookup(each.value, "id_length_limit", null)
  label_key_case   = lookup(each.value, "label_key_case", null)
  label_value_case = lookup(each.value, "label_value_case", null)
}

resource "terraform_data" "named" {
  for_each = { for label in module.part : label.id => label.tags if label.enabled }

  input = each.value
}

output "all" {
  value     = module.part
  sensitive = true
}
