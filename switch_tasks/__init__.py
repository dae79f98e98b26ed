"""An agent loop for decision models. Importing this loads neither Prefect nor a model."""

from .answered import Answers
from .answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from .batch import Batch
from .case_files import NewCase, case_file, read_fields, read_json, write_cases
from .comparing import Comparison, compare
from .deciders import find_decider
from .deciders.base import Decider, ImageLimits, Limits, Model, Reply, Request, Usage
from .deciders.local import has_local_extra, sentences, similarities, statements_in
from .domain import Change, Domain, Outcome, Questions, awaited
from .errors import (
    AccessError,
    DomainError,
    InputError,
    InvalidReplyError,
    ModelError,
    Stopped,
    SwitchTasksError,
    TooLongError,
    TransientError,
)
from .files import cache_folder, file_hash, files_below, is_leftover
from .intervals import Interval, Tally, bootstrap
from .markdown import escape_markdown, markdown_table
from .picks import Choice, ChoiceType, Pick, join, picking
from .questions import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from .replaying import Replay, fork, replay
from .running import run, run_async
from .runs.folder import Run
from .runs.record import CaseRecord, Result
from .runs.trace import StepRecord, Trace
from .tables import Row, column_name, csv_text, read_table, split_table, table_rows
from .terminal import note, plain, print_lines, print_table
from .terms import keywords, terms
from .text import decode, read_text
from .training.examples import Example
from .viewer.case import ViewedCase
from .viewer.part import Reviewable, ViewerPart
from .views import Budget, Cut, Image, count_tokens

__all__ = [
    "AccessError",
    "Answer",
    "Answers",
    "Batch",
    "BoolAnswer",
    "BoolQuestion",
    "Budget",
    "CaseRecord",
    "Change",
    "Choice",
    "ChoiceAnswer",
    "ChoiceQuestion",
    "ChoiceType",
    "Comparison",
    "Cut",
    "Decider",
    "Domain",
    "DomainError",
    "Example",
    "Image",
    "ImageLimits",
    "InputError",
    "Interval",
    "InvalidReplyError",
    "Limits",
    "Model",
    "ModelError",
    "NewCase",
    "Outcome",
    "Pick",
    "Question",
    "Questions",
    "Replay",
    "Reply",
    "Request",
    "Result",
    "Reviewable",
    "Row",
    "Run",
    "ScoreAnswer",
    "ScoreQuestion",
    "StepRecord",
    "Stopped",
    "SwitchTasksError",
    "Tally",
    "TooLongError",
    "Trace",
    "TransientError",
    "Usage",
    "ViewedCase",
    "ViewerPart",
    "awaited",
    "bootstrap",
    "cache_folder",
    "case_file",
    "column_name",
    "compare",
    "count_tokens",
    "csv_text",
    "decode",
    "escape_markdown",
    "file_hash",
    "files_below",
    "find_decider",
    "fork",
    "has_local_extra",
    "is_leftover",
    "join",
    "keywords",
    "markdown_table",
    "note",
    "picking",
    "plain",
    "print_lines",
    "print_table",
    "read_fields",
    "read_json",
    "read_table",
    "read_text",
    "replay",
    "run",
    "run_async",
    "sentences",
    "similarities",
    "split_table",
    "statements_in",
    "table_rows",
    "terms",
    "write_cases",
]
