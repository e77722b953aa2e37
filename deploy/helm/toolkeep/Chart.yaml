apiVersion: v2
name: toolkeep
description: Runs the tool calls of hosted LLM agents as audited transactions, for many tenants.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
