# Install the definition first: kubectl apply -f widgets.json
terraform {
  required_providers {
    k8s = { source = "terrajson.local/terrajson/k8s" }
  }
}

# It takes the cluster from KUBECONFIG or ~/.kube/config.
provider "k8s" {}

resource "k8s_custom_resource" "web" {
  api_version = "example.com/v1"
  kind        = "Widget"
  metadata    = { name = "example", labels = { team = "web" } }
  spec = {
    image = "nginx:1"
    ports = [{ name = "http", port = 80 }]
  }
}

output "defaults" {
  value = k8s_custom_resource.web.object
}
