module "orders" {
  source = "./repository"

  name           = "orders"
  hash_key       = "id"
  range_key      = "placed"
  billing_mode   = "PROVISIONED"
  read_capacity  = 5
  write_capacity = 5
  attributes     = [{ name = "id", type = "S" }, { name = "placed", type = "N" }, { name = "customer", type = "S" }]
  global_secondary_indexes = [
    { name = "by-customer", hash_key = "customer", projection_type = "INCLUDE", non_key_attributes = ["total", "state"], read_capacity = 2, write_capacity = 2 },
  ]

  ttl_enabled                    = true
  ttl_attribute_name             = "expires"
  point_in_time_recovery_enabled = true

  autoscaling_enabled = true
  autoscaling_read    = { max_capacity = 50, target_value = 62.5 }
  autoscaling_write   = { max_capacity = 20, scale_in_cooldown = 30 }
  autoscaling_indexes = {
    by-customer = { read_min_capacity = 2, read_max_capacity = 10, write_min_capacity = 2, write_max_capacity = 10 }
  }

  tags = { Owner = "shop" }
}

output "all" {
  value     = module.orders
  sensitive = true
}
