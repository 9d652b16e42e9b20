# The scope, "|", and the role's name, GUID or ID. This takes everyone who has the role there, and the next plan
# deletes whoever is not listed. An import block takes only those who are listed.
terraform import azscope_role_binding.readers '/subscriptions/00000000-5ab5-4c00-8000-00000000abcd|Reader'
