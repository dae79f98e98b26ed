"""An agent loop for decision models. Importing this loads neither Prefect nor a model."""

from .analysis.comparing import Comparison, compare
from .analysis.reporting import Report, report
from .authoring.domain import Domain, Questions, awaited
from .authoring.examples import Example
from .authoring.hooks import Change, GradedItem
from .authoring.registry import domain_of
from .authoring.viewed_case import ViewedCase
from .authoring.viewer import Reviewable, ViewerPart
from .deciders.base import Decider, ImageLimits, Limits, Model, Reply, Request, Usage
from .deciders.embedded import has_local_extra, similarities, statements_in
from .deciders.finding import find_decider
from .engine.batch import Batch
from .engine.memory import Runner
from .engine.replaying import Replay, fork, replay
from .engine.running import run, run_async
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
from .questions.answers import Answer, Answers, BoolAnswer, ChoiceAnswer, ScoreAnswer
from .questions.kinds import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from .questions.picks import Choice, ChoiceType, Pick, join, picking
from .questions.views import Budget, Cut, Image, count_tokens
from .runs.folder import Run
from .runs.locations import absolute_location, local_copy
from .runs.record import CaseRecord, Outcome, Result
from .runs.rows import CaseRow
from .runs.trace import StepRecord, Trace
from .toolkit.case_files import read_json, write_cases
from .toolkit.files import files_below
from .toolkit.markdown import escape_markdown, markdown_table
from .toolkit.tables import read_table
from .toolkit.text import read_text

__all__ = [
    "AccessError",
    "Answer",
    "Answers",
    "Batch",
    "BoolAnswer",
    "BoolQuestion",
    "Budget",
    "CaseRecord",
    "CaseRow",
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
    "GradedItem",
    "Image",
    "ImageLimits",
    "InputError",
    "InvalidReplyError",
    "Limits",
    "Model",
    "ModelError",
    "Outcome",
    "Pick",
    "Question",
    "Questions",
    "Replay",
    "Reply",
    "Report",
    "Request",
    "Result",
    "Reviewable",
    "Run",
    "Runner",
    "ScoreAnswer",
    "ScoreQuestion",
    "StepRecord",
    "Stopped",
    "SwitchTasksError",
    "TooLongError",
    "Trace",
    "TransientError",
    "Usage",
    "ViewedCase",
    "ViewerPart",
    "absolute_location",
    "awaited",
    "compare",
    "count_tokens",
    "domain_of",
    "escape_markdown",
    "files_below",
    "find_decider",
    "fork",
    "has_local_extra",
    "join",
    "local_copy",
    "markdown_table",
    "picking",
    "read_json",
    "read_table",
    "read_text",
    "replay",
    "report",
    "run",
    "run_async",
    "similarities",
    "statements_in",
    "write_cases",
]
