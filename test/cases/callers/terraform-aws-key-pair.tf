module "key" {
  source   = "./repository"
  for_each = { deploy = "ED25519", legacy = "RSA" }

  key_name              = each.key
  create_private_key    = true
  private_key_algorithm = each.value

  tags = { Owner = title(each.key) }
}

output "all" {
  value     = module.key
  sensitive = true
}
