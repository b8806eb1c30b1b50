"""What the tests of the HTML report share: a browser, and ways to work the page."""

import json
import os
import re
import unittest

from approval import ApprovalTest
from browser import CHROMIUM, Browser
from firefox import Firefox

TEST_IDS = "#tests .title"
IS_FIREFOX = os.environ.get("TTKIT_BROWSER") == "firefox"
needs_devtools = unittest.skipIf(IS_FIREFOX, "this takes Chromium's DevTools protocol")


def table(values, separator=" "):
    return "".join(f"{step}{separator}{value}\n" for step, value in
                   [("step", "energy"), *((2 * row, value) for row, value in enumerate(values))])


@unittest.skipUnless(CHROMIUM or IS_FIREFOX, "chromium is not installed")
class PageTest(ApprovalTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Firefox() if IS_FIREFOX else Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.page = self.home / "report.html"
        self.texts = self.browser.texts

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        if not IS_FIREFOX:
            requests = self.browser.happened("Network.requestWillBeSent")
            self.assertEqual([sent["request"]["url"] for sent in requests], [self.page.as_uri()])

    def report(self, *arguments, status=1, **options):
        done = self.ttrun("--html", self.page, *arguments, status=status, **options)
        self.browser.open(self.page)
        return done

    def open_tests(self):
        self.browser.evaluate("document.querySelectorAll('#tests details:not([open]) > summary')"
                              ".forEach(summary => summary.click())")

    def search(self, words):
        self.browser.press("Escape", "/", *words)
        self.browser.evaluate("document.activeElement.blur()")
        return self.texts(TEST_IDS)

    def focused(self):
        return self.browser.evaluate("document.activeElement.querySelector('.title')?.textContent")

    def obey(self, selector):
        """Run the one command that the page shows there, from outside the suite."""
        (command,) = self.texts(f"{selector} > .body > .approve code")
        self.call("sh", "-c", command, cwd=self.home)

    def data(self):
        """The findings that the page holds, by the id of their test."""
        details, run = re.findall(r'-data" type="[^>]*>(.*?)</script>', self.page.read_text(), re.S)
        return {test[0]: json.loads(line)["findings"]
                for test, line in zip(json.loads(run)["tests"], details.split("\n"))}

    def plots(self):
        return next(iter(self.data().values()))[0]["plots"]

    def mixed_suite(self, **options):
        self.make_suite({"one": ("old name\nsame\nx 1.0\n", "new name\nsame\nx 1.5\n"),
                         "two": ("old name\nsame\nx 2.0\n", "new name\nsame\nx 2.0\n"),
                         "three": ("same\nx 5.8\n", "same\nx 9.0\n"),
                         "fine": ("pid 1\n", "pid 2\n")}, **options)
