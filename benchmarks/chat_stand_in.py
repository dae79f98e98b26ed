"""A stand-in for a chat endpoint, on the port given. It says yes to any grader after the same wait, and counts."""

import asyncio
import json
import re
import sys
from collections import Counter

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

LATENCY = 0.3
CHARACTERS_PER_TOKEN = 4

used = Counter()


def filled(schema: dict, definitions: dict) -> object:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "properties" in schema:
        return {name: filled(each, definitions) for name, each in schema["properties"].items()}
    return schema["enum"][0] if "enum" in schema else "It does."


async def complete(request: Request) -> JSONResponse:
    body = await request.json()
    if "response_format" in body:
        schema = body["response_format"]["json_schema"]["schema"]
        text = json.dumps(filled(schema, schema.get("$defs", {})))
    elif body.get("logprobs"):
        text = "Yes" if body["messages"][-1]["content"].endswith("No.") else "A"
    else:
        text = "It does.\nGRADE: C"
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    if body.get("logprobs"):
        tokens = [{"token": token, "logprob": 0} for token in re.split(r"(\w+)", text) if token]
        choice["logprobs"] = {"content": [token | {"top_logprobs": [token]} for token in tokens]}
    read = len(json.dumps([body["messages"], body.get("response_format")])) // CHARACTERS_PER_TOKEN
    used.update(requests=1, tokens=read)
    await asyncio.sleep(LATENCY)
    usage = {"prompt_tokens": read, "completion_tokens": 1, "total_tokens": read + 1}
    reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "model", "choices": [choice]}
    return JSONResponse(reply | {"usage": usage})


async def count(request: Request) -> JSONResponse:
    """What was used since the last call."""
    response = JSONResponse(used)
    used.clear()
    return response


if __name__ == "__main__":
    routes = [Route("/v1/chat/completions", complete, methods=["POST"]), Route("/used", count)]
    uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
