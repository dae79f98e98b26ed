"""Deployments, and batches spread over a work pool."""
