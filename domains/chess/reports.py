"""How games and puzzles ended, one by one and as a batch."""

from collections import Counter

from switch_tasks import Outcome

from .state import Game, Position

WORDS = {1.0: "won", 0.5: "drew", 0.0: "lost"}
RATING_BAND = 400


def solved(puzzle: Game, state: Position) -> bool | None:
    """None while the solver is still on the line. Any mate counts, as on Lichess."""
    if state.termination == "checkmate":
        return True
    if tuple(state.moves) != puzzle.solution[: len(state.moves)]:
        return False
    return True if len(state.moves) == len(puzzle.solution) or state.termination else None


def outcome(game: Game, state: Position, model: str) -> Outcome:
    from .rules import pgn

    common = {"color": game.color, "pgn": pgn(game, state, model)}
    if game.solution:
        return {"solved": solved(game, state), "rating": game.rating, **common}
    ending = {"result": state.result, "termination": state.termination or "unfinished"}
    return {**ending, "opponent": game.opponent, "plies": len(state.moves) - len(game.opening.moves), **common}


def points(outcome: Outcome) -> float | None:
    """The model's score. A game against itself has none, nor has one that is unfinished."""
    if "solved" in outcome:
        return None if outcome["solved"] is None else float(outcome["solved"])
    white = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}.get(outcome["result"])
    if white is None or outcome["opponent"] == "self":
        return None
    return white if outcome["color"] == "white" else 1 - white


def headline(outcome: Outcome) -> str:
    if "solved" in outcome:
        return {True: "solved", False: "not solved", None: "unfinished"}[outcome["solved"]]
    if outcome["result"] == "*":
        return f"unfinished after {outcome['plies']} plies"
    score = points(outcome)
    ending = outcome["result"] if score is None else f"{WORDS[score]} as {outcome['color']} ({outcome['result']})"
    return f"{ending} by {outcome['termination']} after {outcome['plies']} plies"


def report(game: Game, state: Position, outcome: Outcome) -> str:
    from .views import diagram

    solution = ["", f"Solution: {' '.join(game.solution[1:])}"] if game.solution else []
    return "".join(f"    {line}\n" for line in [*diagram(state.fen), "", *outcome["pgn"].splitlines(), *solution])


def summary(outcomes: list[Outcome]) -> dict[str, str]:
    games = [outcome for outcome in outcomes if "solved" not in outcome]
    lines = _puzzles([outcome for outcome in outcomes if outcome.get("solved") is not None])
    for opponent in sorted({game["opponent"] for game in games}):
        results = [game for game in games if game["opponent"] == opponent and game["result"] != "*"]
        if opponent == "self":
            ends = Counter(game["result"] for game in results)
            lines["Against itself"] = f"white won {ends['1-0']}, drawn {ends['1/2-1/2']}, black won {ends['0-1']}"
        else:
            scores = Counter(map(points, results))
            lines[f"Against {opponent}"] = ", ".join(f"{word} {scores[score]}" for score, word in WORDS.items())
    if endings := Counter(game["termination"] for game in games).most_common():
        lines["Endings"] = ", ".join(f"{ending} {count}" for ending, count in endings)
    return lines


def _puzzles(puzzles: list[Outcome]) -> dict[str, str]:
    groups = {"Puzzles solved": puzzles} if puzzles else {}
    for puzzle in sorted((puzzle for puzzle in puzzles if puzzle["rating"]), key=lambda puzzle: puzzle["rating"]):
        low = puzzle["rating"] // RATING_BAND * RATING_BAND
        groups.setdefault(f"Rated {low}-{low + RATING_BAND - 1}", []).append(puzzle)
    solved = {label: sum(puzzle["solved"] for puzzle in group) for label, group in groups.items()}
    return {label: f"{n} of {len(groups[label])} ({n / len(groups[label]):.0%})" for label, n in solved.items()}
