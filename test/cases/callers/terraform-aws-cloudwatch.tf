module "logs" {
  source = "./repository/modules/log-group"

  name              = "/shop/audit"
  retention_in_days = 90
}

module "alarms" {
  source = "./repository/modules/cis-alarms"

  log_group_name    = module.logs.cloudwatch_log_group_name
  alarm_actions     = ["arn:aws:sns:eu-west-1:123456789012:security"]
  disabled_controls = ["NoMFAConsoleSignin", "AWSOrganizationsChanges"]
  name_prefix       = "cis-"
}

module "latency" {
  source = "./repository/modules/metric-alarms-by-multiple-dimensions"

  alarm_name          = "latency-"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 2
  threshold           = 0.25
  period              = 60
  namespace           = "AWS/Lambda"
  metric_name         = "Duration"
  statistic           = "Maximum"
  dimensions          = { for name in ["cart", "checkout"] : name => { FunctionName = name } }
}

output "all" {
  value     = module.alarms
  sensitive = true
}
