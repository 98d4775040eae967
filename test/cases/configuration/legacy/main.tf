provider "null" {}
resource "null_resource" "empty_block" {}
