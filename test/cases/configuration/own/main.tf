provider "tls" {
  proxy { url = "http://127.0.0.1:9" }
}
resource "tls_private_key" "k" { algorithm = "ED25519" }
output "out" { value = { x = 1 } }
