"""What the service tells its operator: metrics, spans and the request log. None of them holds a tenant's content."""
