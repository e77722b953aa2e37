"""The parsers of each format. Only workers run them."""
