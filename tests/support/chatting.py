"""A mock of chat APIs in place of the network, so that providers' real URLs are never contacted."""

import json
import re
from math import log

import httpx


def completion(*tokens, usage=None, finish="stop", **message):
    """Each token is its text, or its rivals' probabilities with itself first."""
    rivals = [token if isinstance(token, dict) else {token: 1.0} for token in tokens]
    tops = [[{"token": text, "logprob": log(p)} for text, p in each.items()] for each in rivals]
    choice = {
        "message": {"role": "assistant", "content": "".join(top[0]["token"] for top in tops), **message},
        "logprobs": {"content": [{**top[0], "top_logprobs": top} for top in tops]},
        "finish_reason": finish,
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 2} | (usage or {})
    return {"id": "chatcmpl-1", "model": "model-1", "choices": [choice], "usage": usage}


def said(text, **more):
    """With no log-probabilities."""
    reply = completion(text if isinstance(text, str) else json.dumps(text), **more)
    reply["choices"][0]["logprobs"] = None
    return reply


def refused(message, status=400, **more):
    return httpx.Response(status, json={"error": {"message": message, **more}})


def prompt_of(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def first_labels(body):
    """Fills the schema, or else says the first label that the prompt offers."""
    if "response_format" not in body:
        return completion("Yes" if re.search(r"Yes or No\.$", prompt_of(body)) else "A")
    asked = body["response_format"]["json_schema"]["schema"]["properties"]
    return completion(*re.split(r"(\w+)", json.dumps({number: each["enum"][0] for number, each in asked.items()})))


class Chat:
    def __init__(self, monkeypatch):
        self.requests, self.pages = [], {}
        self.answer = first_labels
        """A function of the request's body."""
        monkeypatch.setattr(httpx, "AsyncHTTPTransport", lambda **settings: httpx.MockTransport(self._handle))
        monkeypatch.setattr(httpx, "request", self._page)

    def replies(self, *replies):
        """In turn, and the last for ever."""
        left = list(replies)
        self.answer = lambda body: left.pop(0) if len(left) > 1 else left[0]

    @property
    def bodies(self):
        return [json.loads(request.content) for request in self.requests]

    def _handle(self, request):
        self.requests.append(request)
        reply = self.answer(json.loads(request.content))
        return reply if isinstance(reply, httpx.Response) else httpx.Response(200, text=json.dumps(reply))

    def _page(self, method, url, **settings):
        status = 200 if url.path in self.pages else 404
        return httpx.Response(status, json=self.pages.get(url.path), request=httpx.Request(method, url))
