variable "idle_seconds" {
  type    = number
  default = 60 * 60
}

# Lets HTTPS in from the office.
resource "aws_security_group" "web" {
  name = "web-${terraform.workspace}"
  tags = { Idle = var.idle_seconds }

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }

  lifecycle {
    ignore_changes = [tags]
  }
}
