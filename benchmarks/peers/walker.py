"""The work of benchmarks/walk.py, for peers: each is called as `python PEER.py CASES STEPS AT_ONCE`."""

import os
import random
import sys

import httpx

CASES, STEPS, AT_ONCE = map(int, sys.argv[1:4])
NAMES = [f"walk-{number}" for number in range(CASES)]
QUESTIONS = {"way": {"type": "choice", "instructions": "Which way?", "criteria": {"left": None, "right": None}}}

_url = os.environ.get("TYPESAFE_BASE_URL")
_client = httpx.AsyncClient(headers={"Authorization": f"Bearer {os.environ.get('TYPESAFE_API_KEY')}"}, timeout=60)


async def way(name: str, path: list[str]) -> str:
    """With no server named, the answer comes at once."""
    if not _url:
        return random.choice(["left", "right"])
    state = {"name": name, "step": len(path), "path": path[-20:]}
    reply = await _client.post(f"{_url}/v1/systemone", json={"model": "jev", "state": state, "questions": QUESTIONS})
    return reply.raise_for_status().json()["answers"]["way"]["choice"]
