module "database" {
  source = "./repository"

  identifier           = "shop"
  engine               = "mysql"
  engine_version       = "8.0"
  family               = "mysql8.0"
  major_engine_version = "8.0"
  instance_class       = "db.t4g.large"
  allocated_storage    = 20
  db_name              = "shop"
  username             = "shop"
  port                 = 3306
  multi_az             = true

  create_db_subnet_group = true
  subnet_ids             = ["subnet-0b", "subnet-0a"]
  vpc_security_group_ids = ["sg-0a1b2c3d"]

  maintenance_window              = "Mon:00:00-Mon:03:00"
  backup_window                   = "03:00-06:00"
  enabled_cloudwatch_logs_exports = ["slowquery", "general"]
  create_cloudwatch_log_group     = true
  create_monitoring_role          = true
  monitoring_interval             = 60

  parameters = [for side in ["server", "client"] : { name = "character_set_${side}", value = "utf8mb4" }]
  options = [
    { option_name = "MARIADB_AUDIT_PLUGIN", option_settings = [{ name = "SERVER_AUDIT_EVENTS", value = "CONNECT" }] },
  ]

  tags = { Owner = "shop" }
}

output "all" {
  value     = module.database
  sensitive = true
}
