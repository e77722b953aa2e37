"""Each tenant's own tools, served by its webhooks and upstream MCP servers."""
