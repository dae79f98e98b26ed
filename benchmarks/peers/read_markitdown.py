"""Prints, as JSON, markitdown's text of each file named and the least CPU time of some rounds, once it is loaded."""

import json
import sys
import time

from markitdown import MarkItDown

rounds, *paths = sys.argv[1:]
converter = MarkItDown()
found = {}
for path in paths:
    seconds = []
    for _ in range(int(rounds)):
        start = time.process_time()
        try:
            text = converter.convert_local(path).markdown
        except Exception:
            text = ""
        seconds.append(time.process_time() - start)
    found[path] = {"text": text, "seconds": min(seconds)}
print(json.dumps(found))
