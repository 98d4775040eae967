module "user_data" {
  source   = "./repository/modules/_user_data"
  for_each = toset(["AL2_x86_64", "BOTTLEROCKET_ARM_64", "WINDOWS_CORE_2022_x86_64"])

  ami_type                   = each.key
  is_eks_managed_node_group  = false
  enable_bootstrap_user_data = true
  cluster_name               = "shop"
  cluster_endpoint           = "https://shop.example.com"
  cluster_auth_base64        = base64encode("certificate")
  cluster_service_cidr       = "172.20.0.0/16"
  additional_cluster_dns_ips = ["169.254.20.10"]
  pre_bootstrap_user_data    = "echo before\n"
  bootstrap_extra_args       = "--max-pods 110"
}

output "all" {
  value     = module.user_data
  sensitive = true
}
