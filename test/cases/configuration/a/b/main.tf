resource "null_resource" "inherits" {}
resource "random_pet" "implied" {}
resource "local_file" "nowhere_above" {
  filename = "b.txt"
  content  = "b"
}
resource "time_static" "t" { rfc3339 = "2020-01-01T00:00:00Z" }
resource "terraform_data" "built_in" {}
