module "user" {
  source   = "./repository/modules/iam-user"
  for_each = toset(["ada", "grace"])

  name                 = each.key
  path                 = "/people/"
  create_login_profile = each.key == "ada"
  policies             = { read = "arn:aws:iam::aws:policy/ReadOnlyAccess" }

  create_inline_policy      = true
  inline_policy_permissions = { home = { actions = ["s3:GetObject"], resources = ["arn:aws:s3:::home/${each.key}/*"] } }
}

module "policy" {
  source = "./repository/modules/iam-policy"

  name = "reports"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["s3:ListBucket"], Resource = "*" }]
  })
}

output "all" {
  value     = module.user
  sensitive = true
}
