module "cdn" {
  source = "./repository"

  aliases = ["www.example.com", "example.com"]
  comment = "Shop"

  origin = {
    assets = { domain_name = "assets.s3.amazonaws.com", origin_access_control_key = "s3" }
    api = {
      domain_name          = "api.example.com"
      custom_origin_config = { http_port = 80, https_port = 443, origin_protocol_policy = "https-only", origin_ssl_protocols = ["TLSv1.2"] }
      custom_header        = { X-Shop = "1", X-Edge = "yes" }
    }
  }
  cloudfront_functions = {
    index = { runtime = "cloudfront-js-2.0", code = "function handler(event) { return event.request; }" }
  }
  default_cache_behavior = {
    target_origin_id       = "assets"
    viewer_protocol_policy = "redirect-to-https"
    function_association   = { viewer-request = { function_key = "index" } }
  }
  ordered_cache_behavior = [
    for path in ["/cart/*", "/api/*"] : { path_pattern = path, target_origin_id = "api", viewer_protocol_policy = "https-only" }
  ]
  custom_error_response = [for code in [404, 403] : { error_code = code, response_code = 200, response_page_path = "/index.html" }]
  viewer_certificate    = { acm_certificate_arn = "arn:aws:acm:us-east-1:123456789012:certificate/shop", ssl_support_method = "sni-only" }

  create_monitoring_subscription = true
}

output "all" {
  value     = module.cdn
  sensitive = true
}
