module "workers" {
  source = "./repository"

  name                = "workers"
  min_size            = 1
  max_size            = 6
  desired_capacity    = 2
  vpc_zone_identifier = ["subnet-0b", "subnet-0a"]

  image_id         = "ami-0a1b2c3d"
  instance_type    = "t3.small"
  user_data        = base64encode("#!/bin/sh\necho ready\n")
  security_groups  = ["sg-0a1b2c3d"]
  metadata_options = { http_tokens = "required", http_put_response_hop_limit = 1 }
  block_device_mappings = [
    for at, size in [20, 100] : { device_name = "/dev/xvd${["a", "b"][at]}", ebs = { encrypted = true, volume_size = size, volume_type = "gp3" } }
  ]
  tag_specifications = [{ resource_type = "volume", tags = { Backup = "daily" } }]

  initial_lifecycle_hooks = [
    { name = "drain", heartbeat_timeout = 180, lifecycle_transition = "autoscaling:EC2_INSTANCE_TERMINATING", notification_metadata = jsonencode({ queue = "<jobs>" }) },
  ]
  instance_refresh = { strategy = "Rolling", preferences = { checkpoint_percentages = [50, 100], min_healthy_percentage = 50 } }
  schedules = {
    night   = { min_size = 0, max_size = 0, desired_capacity = 0, recurrence = "0 20 * * *" }
    morning = { min_size = 1, max_size = 6, desired_capacity = 2, recurrence = "0 6 * * *" }
  }
  scaling_policies = {
    cpu = {
      policy_type                   = "TargetTrackingScaling"
      target_tracking_configuration = { target_value = 55.5, predefined_metric_specification = { predefined_metric_type = "ASGAverageCPUUtilization" } }
    }
  }

  create_iam_instance_profile = true
  iam_role_name               = "workers"
  iam_role_policies           = { ssm = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore" }

  tags = { Owner = "shop" }
}

output "all" {
  value     = module.workers
  sensitive = true
}
