"""Two replicas under load from retrying clients, while their processes and stores fail. `make faults` runs it."""
