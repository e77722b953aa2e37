"""The names under which models see a provider's tools."""


def model_name(tool: str) -> str:
    """MCP servers put dots and slashes in names, and models' APIs take neither."""
    return tool.replace(".", "_").replace("/", "_")


def offered_name(provider: str, tool: str) -> str:
    return f"{provider}__{model_name(tool)}"
