"""Noticing that a server cut a prompt to its window without saying so, as Ollama does.

The count of tokens that it reports can only raise a suspicion. The proof is that a longer prompt gets no higher count.
"""

from dataclasses import replace

from .wire import Prompt

SMALLEST_WINDOW = 500
SLACK = 8
"""A server cuts to its window, or to half of it, give or take a few tokens."""
PROSE_BYTES_PER_TOKEN = 4
_PADDING = " -" + " 0 -" * 2 * SLACK


class Truncation:
    def __init__(self, *, is_likely: bool) -> None:
        self._is_likely = is_likely
        self._read_whole = 0
        """The most tokens that the server has been shown to read."""

    def is_suspect(self, prompt: Prompt, counted: int, window: int) -> bool:
        if counted < SMALLEST_WINDOW:
            return False
        if counted < len(prompt.text.split()):
            return True
        is_round = (counted + SLACK) % 512 <= 2 * SLACK or abs(counted - window) <= SLACK
        is_short_record = self._read_whole - SLACK <= counted < len(prompt.text.encode()) / PROSE_BYTES_PER_TOKEN
        return self._is_likely and (is_round or is_short_record)

    def longer(self, prompt: Prompt) -> Prompt:
        return replace(prompt, parts=[*prompt.parts, _PADDING])

    def was_cut(self, counted: int, counted_of_longer: int) -> bool:
        if counted_of_longer <= counted + SLACK:
            return True
        self._read_whole = max(self._read_whole, counted_of_longer)
        return False
