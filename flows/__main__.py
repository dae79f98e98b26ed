"""The `switch-tasks` program."""

from .server.tuning import collect_seldom


def main() -> None:
    collect_seldom()
    from .cli import main as program

    program(prog_name="switch-tasks")


if __name__ == "__main__":
    main()
