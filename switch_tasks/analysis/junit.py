"""The gate's checks as JUnit XML, which CI systems show as test results."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..toolkit.terminal import plain
from .regressions import Check

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def junit(checks: Sequence[Check], details: str) -> str:
    """A test for each check, so that it has failures exactly when the gate fails."""
    counts = {"tests": str(len(checks)), "failures": str(sum(check.failed for check in checks)), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name="switch-tasks compare")
    for check in checks:
        test = SubElement(suite, "testcase", classname=check.paired.candidate, name=check.kind, time="0")
        if check.failed:
            about = details if check.kind == "score" else "\n".join(check.paired.lost[:1000])
            SubElement(test, "failure", message=check.message).text = f"{check.message}\n\n{about}"
        else:
            SubElement(test, "system-out").text = check.message
    indent(root)
    xml = _NOT_IN_XML.sub("\ufffd", plain(tostring(root, encoding="unicode")))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'
