- id: terrajson-check
  name: terrajson check
  description: Report what Terraform or OpenTofu would reject or silently misread
  language: node
  entry: terrajson check
  # A finding can rest on any file of a module, so the hook checks the whole tree.
  args: [.]
  pass_filenames: false
  files: \.(tf|tofu|tfvars)(\.json)?$|\.(tftest|tofutest|tfmock|tfquery)\.(hcl|json)$|(^|/)\.(terraform\.lock\.hcl|gitignore|terraformignore|terrajsonignore)$
  # By default pre-commit passes over links, which the engines follow.
  types: []
  types_or: [file, symlink]
