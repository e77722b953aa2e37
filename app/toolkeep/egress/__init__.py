"""The one way out of the service, for providers and the web tools alike."""
