terraform {
  required_version = ">= 1.8"
  required_providers {
    azscope = { source = "terraform.local/azscope/azscope" }
  }
}
