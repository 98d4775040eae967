package main

planned contains resource if {
	walk(input.planned_values, [_, module])
	some resource in module.resources
}

deny contains sprintf("%s is destroyed", [change.address]) if {
	some change in input.resource_changes
	"delete" in change.change.actions
}

deny contains sprintf("%s is open to the world", [resource.address]) if {
	some resource in planned
	resource.type == "aws_route"
	resource.values.destination_cidr_block == "0.0.0.0/0"
}

deny contains sprintf("%s has no Owner tag", [resource.address]) if {
	some resource in planned
	resource.type in {"aws_vpc", "aws_subnet", "aws_iam_policy"}
	not resource.values.tags.Owner
}

deny contains sprintf("%s runs a provisioner", [resource.address]) if {
	some resource in input.configuration.root_module.resources
	count(resource.provisioners) > 0
}

deny contains sprintf("%s has a sensitive %s", [resource.address, name]) if {
	some resource in planned
	resource.sensitive_values[name] == true
}
