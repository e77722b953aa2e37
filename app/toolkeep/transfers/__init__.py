"""Files on their way to and from people: ranges, streams in bounded memory, and signed links."""
