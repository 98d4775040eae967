module "hub" {
  source = "./repository"

  name                        = "hub"
  amazon_side_asn             = 64532
  transit_gateway_cidr_blocks = ["10.99.0.0/24"]
  ram_principals              = [123456789012, "210987654321"]

  vpc_attachments = {
    shop = {
      vpc_id               = "vpc-0a"
      subnet_ids           = ["subnet-0b", "subnet-0a"]
      vpc_route_table_ids  = ["rtb-0a", "rtb-0b"]
      tgw_destination_cidr = "0.0.0.0/0"
      tgw_routes           = [{ destination_cidr_block = "10.1.0.0/16" }, { destination_cidr_block = "0.0.0.0/0", blackhole = true }]

      transit_gateway_default_route_table_association = false
      transit_gateway_default_route_table_propagation = false
    }
    data = {
      vpc_id       = "vpc-0c"
      subnet_ids   = ["subnet-0c"]
      ipv6_support = true
      tgw_routes   = [{ destination_cidr_block = "10.2.0.0/16" }]
      tags         = { Tier = "data" }
    }
  }

  tags = { Owner = "network" }
}

output "all" {
  value     = module.hub
  sensitive = true
}
