"""The web console: pages that call the API's own routes and services, under the same checks."""
