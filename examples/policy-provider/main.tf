terraform {
  required_providers {
    acme = { source = "example.com/acme/acme" }
  }
}

variable "endpoint" {
  default = "http://127.0.0.1:8080"
}

provider "acme" {
  endpoint = var.endpoint
}

resource "acme_policy" "reader" {
  name = "reader"
  policy = {
    Version   = "2012-10-17"
    Statement = { Effect = "Allow", Action = ["s3:GetObject", "s3:ListBucket"], Resource = "*" }
  }
}

output "policy_id" {
  value = acme_policy.reader.object.Id
}
