module "alb" {
  source = "./repository"

  name    = "shop"
  vpc_id  = "vpc-0a1b2c3d"
  subnets = ["subnet-0b", "subnet-0a"]

  security_group_ingress_rules = {
    for port in [80, 443] : "port_${port}" => { from_port = port, to_port = port, ip_protocol = "tcp", cidr_ipv4 = "0.0.0.0/0" }
  }
  security_group_egress_rules = { all = { ip_protocol = "-1", cidr_ipv4 = "10.0.0.0/16" } }
  access_logs                 = { bucket = "shop-logs", prefix = "alb" }

  listeners = {
    http = { port = 80, protocol = "HTTP", redirect = { port = "443", protocol = "HTTPS", status_code = "HTTP_301" } }
    https = {
      port            = 443
      protocol        = "HTTPS"
      certificate_arn = "arn:aws:acm:eu-west-1:123456789012:certificate/shop"
      forward         = { target_group_key = "web" }
      rules = {
        api = {
          priority   = 10
          actions    = [{ forward = { target_group_key = "api" } }]
          conditions = [{ path_pattern = { values = ["/v2/*", "/api/*"] } }, { host_header = { values = ["shop.example.com"] } }]
        }
        closed = {
          priority   = 20
          actions    = [{ fixed_response = { content_type = "text/plain", status_code = 403, message_body = "No" } }]
          conditions = [{ path_pattern = { values = ["/admin"] } }]
        }
      }
    }
  }
  target_groups = {
    web = { name_prefix = "web", protocol = "HTTP", port = 80, target_type = "instance", target_id = "i-0a1b2c3d" }
    api = { name = "api", protocol = "HTTP", port = 8080, target_type = "ip", create_attachment = false, health_check = { path = "/health", interval = 15 } }
  }
  route53_records = { for type in ["A", "AAAA"] : type => { name = "shop.example.com", type = type, zone_id = "Z0123456789" } }

  tags = { Owner = "shop" }
}

output "all" {
  value     = module.alb
  sensitive = true
}
