variable "i" {
  default = 1
  type    = number
  validation {
    condition     = var.i > 0
    error_message = "x"
  }
}
output "o" { value = var.i }
output "k" { value = "k" }
