"""Run folders: where traces, requests and results are kept."""
