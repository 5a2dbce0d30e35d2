"""Adds up the JUnit reports of ctest and pytest, and prints "N passed, N failed". Run by scripts/test."""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def count_pytest_case(case: Element) -> Counter[str]:
    if case.find("failure") is not None or case.find("error") is not None:
        return Counter(failed=1)
    if (skip := case.find("skipped")) is None:
        return Counter(passed=1)
    print(f"Not run: {case.get('name', '').partition('@')[0]}: {skip.get('message')}")
    return Counter(skipped=1)


def count_catch2_suite(suite: Element) -> Counter[str]:
    """To ctest a suite is one test, which passes even if cases skip. Catch2's own summary tells them apart."""
    output = suite.findtext("system-out", "")
    counts: Counter[str] = Counter()
    if summary := re.search(r"^All tests passed \(.* in (\d+) test cases?\)", output, re.MULTILINE):
        counts["passed"] = int(summary[1])
    elif summary := re.search(r"^test cases:.*", output, re.MULTILINE):
        for number, outcome in re.findall(r"(\d+) (passed|failed|skipped)", summary[0]):
            counts[outcome] += int(number)
    # A crash, a sanitizer's report at exit, or a suite that did not run.
    if not counts["failed"] and (suite.get("status") != "run" or not counts.total()):
        counts["failed"] = 1
    skips = re.findall(r"^(\S+): SKIPPED:\nexplicitly with message:\n\s*(.*)", output, re.MULTILINE)
    for place, reason in dict(skips).items():
        print(f"Not run: {os.path.relpath(place)}: {reason}")
    return counts


def count_report(report: Path | None, count: Callable[[Element], Counter[str]]) -> Counter[str]:
    if report is None:
        return Counter()
    if not report.is_file():
        print(f"{report.stem} ended without a report")
        return Counter(failed=1)
    return sum(map(count, ElementTree.parse(report).iter("testcase")), Counter())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ctest", type=Path)
    parser.add_argument("--pytest", type=Path)
    reports = parser.parse_args()

    counts = count_report(reports.ctest, count_catch2_suite) + count_report(reports.pytest, count_pytest_case)
    if os.environ.get("CI") == "true":
        counts["failed"] += counts.pop("skipped", 0)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
