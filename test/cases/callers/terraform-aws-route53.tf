module "firewall" {
  source = "./repository/modules/resolver-firewall-rule-group"

  name = "egress"
  rules = {
    block = { priority = 100, action = "BLOCK", block_response = "NODATA", domains = ["bad.example.com.", "ads.example.com."] }
    allow = { priority = 110, action = "ALLOW", domains = ["example.org."] }
  }

  tags = { Owner = "network" }
}

output "all" {
  value     = module.firewall
  sensitive = true
}
