"""The next steps in a race: follow a link, open a section, go back from one, or give up."""

from collections.abc import Iterable, Iterator

from switch_tasks import Choice, ChoiceType

from .state import GIVE_UP, Article, Race, Section, Trail

MOST_LINKS = 200
MOST_OPENINGS = 2
"""Of one section on one visit. Without a limit, a model can open and close it for ever."""
PREVIEW = 6


def arrived(trail: Trail, article: Article) -> Trail:
    path = [*trail.path, article.title]
    sections = [] if article.title == trail.target else _without(article.sections, [*path, *trail.avoided])
    return trail.model_copy(update={"path": path, "sections": sections, "open": None, "opened": []})


async def out_of_dead_ends(race: Race, trail: Trail, max_hops: int) -> Trail:
    """Goes back the way it came until there is a link to follow. As in Wikispeedia, each step back is a hop."""
    while not (trail.reached or all_links(trail)) and trail.hops < max_hops:
        here = trail.path[-1]
        first_visit = trail.path.index(here)
        article = await race.source.article(trail.path[first_visit - 1]) if first_visit else None
        if article is None:
            break
        trail = arrived(trail.model_copy(update={"last": f"Went back from {here}, a dead end."}), article)
    return trail


def _without(sections: list[Section], titles: Iterable[str]) -> list[Section]:
    gone = set(titles)
    return [Section(title=each.title, links=[link for link in each.links if link not in gone]) for each in sections]


def all_links(trail: Trail) -> list[str]:
    return list(dict.fromkeys(link for section in trail.sections for link in section.links))


class Layout:
    """Which links and sections one step shows. Titles hold no square brackets, so other keys are written in them."""

    def __init__(self, options: int) -> None:
        self._most = min(MOST_LINKS, options - 1)

    def by_section(self, trail: Trail) -> bool:
        return sum(bool(section.links) for section in trail.sections) > 1 and len(all_links(trail)) > self._most

    def links(self, trail: Trail) -> list[str]:
        if trail.open is not None:
            return trail.sections[trail.open].links
        return trail.sections[0].links if self.by_section(trail) else all_links(trail)

    def sections(self, trail: Trail) -> dict[int, Section]:
        if trail.open is not None or not self.by_section(trail):
            return {}
        numbered = enumerate(trail.sections[1:], 1)
        return {n: section for n, section in numbered if section.links and trail.opened.count(n) < MOST_OPENINGS}

    def describe(self, trail: Trail) -> str:
        if trail.open is not None:
            return f"the links in the section {trail.sections[trail.open].title}"
        return "the lead's links, and the other sections" if self.by_section(trail) else "all of the article's links"


class Follow(ChoiceType[Race, Trail]):
    name = "link"

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def offer(self, case: Race, state: Trail) -> Iterator[Choice]:
        for link in self._layout.links(state):
            yield Choice(link, f"The target. {state.about}".strip() if link == state.target else "")

    async def take(self, case: Race, state: Trail, choice: Choice) -> Trail:
        link, article = choice.key, await case.source.article(choice.key)
        if article is None:
            return self._avoided(state, link, "does not exist")
        if article.title in state.path:
            return self._avoided(state, link, f"leads to {article.title}, which was visited already")
        if article.disambiguation:
            return self._avoided(state, link, "is a disambiguation page")
        avoided = state.avoided if article.title == link else [*state.avoided, link]
        last = f"Followed the link {link} from {state.path[-1]}."
        return arrived(state.model_copy(update={"avoided": avoided, "last": last}), article)

    def _avoided(self, state: Trail, link: str, reason: str) -> Trail:
        update = {"sections": _without(state.sections, [link]), "avoided": [*state.avoided, link]}
        return state.model_copy(update=update | {"last": f"Stayed here: {link} {reason}."})


class Open(ChoiceType[Race, Trail]):
    name = "section"

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def offer(self, case: Race, state: Trail) -> Iterator[Choice]:
        for n, section in self._layout.sections(state).items():
            again = " again" if n in state.opened else ""
            preview = ", ".join(sorted(section.links, key=lambda link: link != state.target)[:PREVIEW])
            text = f"Open section {n}{again}: {section.title}. Its {len(section.links)} links include: {preview}"
            yield Choice(f"[section {n}]", text)

    def take(self, case: Race, state: Trail, choice: Choice) -> Trail:
        n = int(choice.key.strip("[]").split()[1])
        last = f"Opened the section {state.sections[n].title}."
        return state.model_copy(update={"open": n, "opened": [*state.opened, n], "last": last})


class Back(ChoiceType[Race, Trail]):
    name = "back"

    def offer(self, case: Race, state: Trail) -> list[Choice]:
        return [] if state.open is None else [Choice("[back]", "Go back to the lead and the other sections")]

    def take(self, case: Race, state: Trail, choice: Choice) -> Trail:
        last = f"Closed the section {state.sections[state.open or 0].title}."
        return state.model_copy(update={"open": None, "last": last})


class GiveUp(ChoiceType[Race, Trail]):
    name = "give up"

    def offer(self, case: Race, state: Trail) -> list[Choice]:
        # With a softer text, models take this for "none of these fits".
        return [Choice(GIVE_UP, "Give up and lose the race")]

    def take(self, case: Race, state: Trail, choice: Choice) -> Trail:
        return state.model_copy(update={"gave_up": True, "last": "Gave up."})
