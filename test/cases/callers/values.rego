# Rules on values that callers write, so that most callers have findings. `planned` comes from ../policy/plan.rego.
package main

deny contains sprintf("%s admits %s", [resource.address, range]) if {
	some resource in planned
	resource.type == "aws_security_group_rule"
	some range in resource.values.cidr_blocks
	net.cidr_contains(range, "10.0.8.1")
}

deny contains sprintf("%s listens in the clear on %d", [resource.address, resource.values.port]) if {
	some resource in planned
	resource.type == "aws_lb_listener"
	resource.values.protocol == "HTTP"
}

deny contains sprintf("%s has a volume of %d GB", [resource.address, disk.volume_size]) if {
	some resource in planned
	some disk in resource.values.block_device_mappings[_].ebs
	disk.volume_size > 50
}

deny contains sprintf("%s belongs to %s", [resource.address, resource.values.tags.Owner]) if {
	some resource in planned
}
