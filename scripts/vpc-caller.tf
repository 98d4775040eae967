# A caller of terraform-aws-modules/vpc that plans with no network and no real credentials.

provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "dummy"
  secret_key                  = "dummy"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}

module "vpc" {
  source = "./vpc"

  name            = "example"
  cidr            = "10.0.0.0/16"
  azs             = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
  public_subnets  = [for n in range(3) : cidrsubnet("10.0.0.0/16", 8, n)]
  private_subnets = ["10.0.101.0/24", "10.0.102.0/24", "10.0.103.0/24"]

  enable_nat_gateway     = true
  one_nat_gateway_per_az = true
  enable_flow_log        = false

  tags = {
    Environment = "test"
    Template    = "$${not_interpolated}"
  }
}

output "private_subnets" {
  value = module.vpc.private_subnets_cidr_blocks
}
