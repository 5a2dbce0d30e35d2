"""Plays Crossplane's part with the real Terraform provider, and External Secrets' with Go's template engine."""
