"""The `switch-tasks` program."""

import gc


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and no garbage; collecting would add a tenth to start-up.
    from .cli import main as program

    program(prog_name="switch-tasks")


if __name__ == "__main__":
    main()
