"""The policy-bound view of a workspace, change sets and blob stores."""
