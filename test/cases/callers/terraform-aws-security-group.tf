module "web" {
  source = "./repository"

  name        = "web"
  description = "Web servers"
  vpc_id      = "vpc-0a1b2c3d"

  ingress_cidr_blocks      = ["10.0.0.0/16", "10.1.0.0/16"]
  ingress_ipv6_cidr_blocks = ["2001:db8::/64"]
  ingress_rules            = ["https-443-tcp", "http-80-tcp"]
  ingress_with_cidr_blocks = [
    { rule = "ssh-tcp", cidr_blocks = "10.9.0.0/24,10.8.0.0/24" },
    { from_port = 8080, to_port = 8090, protocol = 6, description = "Services" },
  ]
  ingress_with_self = [{ rule = "all-all" }]
  egress_rules      = ["all-all"]

  tags = { Owner = "web" }
}

module "database" {
  source = "./repository/modules/postgresql"

  name                = "database"
  vpc_id              = "vpc-0a1b2c3d"
  ingress_cidr_blocks = ["10.0.8.0/24"]

  computed_ingress_with_source_security_group_id           = [{ rule = "postgresql-tcp", source_security_group_id = module.web.security_group_id }]
  number_of_computed_ingress_with_source_security_group_id = 1
}

output "all" {
  value     = module.web
  sensitive = true
}
