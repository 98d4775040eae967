# Start a server first: npx json-server@0.17 --host 127.0.0.1 --port 8080 db.json
terraform {
  required_providers {
    restapi = { source = "terrajson.local/terrajson/restapi" }
  }
}

variable "uri" {
  default = "http://127.0.0.1:8080"
}

provider "restapi" {
  uri = var.uri
}

resource "restapi_object" "foo" {
  path  = "/objects"
  data  = { first = "Foo", last = "Bar" }
  rules = { "/id" = { computed = true }, "/role" = { default = "viewer" } }
}

output "foo" {
  value = restapi_object.foo.object
}
