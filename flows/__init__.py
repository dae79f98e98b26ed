"""Prefect flows, the local Prefect server and the command line."""
