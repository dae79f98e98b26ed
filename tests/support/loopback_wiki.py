"""A MediaWiki API on loopback, in the shapes of `formatversion=2`."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

NAMESPACES = ["Special", "Talk", "Wikipedia", "File", "Template", "Template talk", "Help", "Category", "Portal", "MOS"]


def page(*lead, **sections):
    def links(titles):
        return "<p>" + "".join(f'<a href="/wiki/{quote(t.replace(" ", "_"))}">link</a>' for t in titles) + "</p>"

    rest = "".join(f'<div class="mw-heading"><h2>{name}</h2></div>{links(each)}' for name, each in sections.items())
    return f'<div class="mw-parser-output">{links(lead)}{rest}</div>'


class LoopbackWiki:
    """`faults` are (status, headers, body), served first. `received` has each request's time, agent and query."""

    def __init__(self, pages, *, redirects=None, disambiguations=(), faults=(), latency=0):
        self.pages, self.redirects, self.disambiguations = pages, redirects or {}, disambiguations
        self.faults, self.latency = list(faults), latency
        self.received, self.in_flight, self.peak = [], 0, 0
        self._lock = threading.Lock()

    def __enter__(self):
        wiki = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = wiki.serve(self.path, self.headers["User-Agent"])
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.api = f"http://127.0.0.1:{self._server.server_port}/{{language}}/api.php"
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, agent):
        query = dict(parse_qsl(urlsplit(path).query))
        with self._lock:
            self.received.append({"at": time.time(), "agent": agent, "path": urlsplit(path).path, **query})
            self.in_flight += 1
            self.peak = max(self.peak, self.in_flight)
            fault = self.faults.pop(0) if self.faults else None
        time.sleep(self.latency)
        with self._lock:
            self.in_flight -= 1
        return fault or (200, {}, self._reply(query))

    def _reply(self, query):
        if query.get("meta") == "siteinfo":
            namespaces = {str(n): {"name": name, "canonical": name} for n, name in enumerate(["", *NAMESPACES])}
            return {"query": {"namespaces": namespaces, "namespacealiases": [{"alias": "WP"}]}}
        asked = query.get("page") or query["titles"]
        title = self.redirects.get(asked, asked)
        properties = {"disambiguation": ""} if title in self.disambiguations else {}
        if query["action"] == "query":
            found = {"extract": f"{title} is a thing.", "pageprops": properties}
            return {"query": {"pages": [{"title": title, **(found if title in self.pages else {"missing": True})}]}}
        if title not in self.pages:
            return {"error": {"code": "missingtitle", "info": "No such page."}}
        return {"parse": {"title": title, "text": self.pages[title], "properties": properties}}
