"""ttapprove's questions, through a pseudo-terminal."""

import os
import pty
import select
import signal
import subprocess

from approval import ApprovalTest
from harness import SECONDS_PER_COMMAND

PROMPT = b"?]? "
END_OF_INPUT = "\x04"


class PromptTest(ApprovalTest):
    def read_screen(self, terminal):
        """What is shown up to the next question, or to the end."""
        screen = b""
        while not screen.endswith(PROMPT):
            self.assertTrue(select.select([terminal], [], [], SECONDS_PER_COMMAND)[0])
            try:
                screen += os.read(terminal, 4096)
            except OSError:
                break
        return screen.decode()

    def converse(self, *answers, status):
        """Type each answer, or send each signal, and return the screens around them."""
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = subprocess.Popen(["ttapprove", "--color=never"], cwd=self.folder, env=self.env,
                                   stdin=other_end, stdout=other_end, stderr=other_end)
        self.addCleanup(process.kill)
        os.close(other_end)
        screens = [self.read_screen(terminal)]
        for answer in answers:
            if isinstance(answer, signal.Signals):
                process.send_signal(answer)
            else:
                os.write(terminal, answer.encode())
            screens.append(self.read_screen(terminal))
        self.assertEqual(process.wait(SECONDS_PER_COMMAND), status, screens)
        return screens


class Prompts(PromptTest):
    def setUp(self):
        super().setUp()
        self.failing_suite({"a": ("old\nk\ne 11\n", "new\nk\ne 12\n"),
                            "b": ("old\nk\ne 13\n", "new\nk\ne 14\n")})

    def test_each_change_is_asked_about_once(self):
        screens = self.converse("n\n", "Yes\n", status=1)
        self.assertIn("2 tests: app:a, app:b", screens[0])
        self.assertIn("+new", screens[0])
        self.assertIn("(2/2) Approve these changes", screens[1])
        self.assertEqual(self.standards("a", "b"), ["old\nk\ne 12\n", "old\nk\ne 14\n"])

    def test_a_family_can_be_taken_one_by_one(self):
        self.converse("y\n", "e\n", "n\n", "y\n", status=1)
        self.assertEqual(self.standards("a", "b"), ["new\nk\ne 11\n", "new\nk\ne 14\n"])

    def test_an_unclear_answer_gets_help_and_approves_nothing(self):
        screens = self.converse("?", "yikes\n", "v\n", "q\n", status=1)
        self.assertIn("leave it", screens[1])
        self.assertIn("leave it", screens[2])
        self.assertIn("+new", screens[3])
        self.assertEqual(self.standards("a"), ["old\nk\ne 11\n"])

    def test_single_keys_need_no_enter_and_can_go_back(self):
        screens = self.converse("y", "e", "y", "b", "\x7f", "\x1b[D", "n", "y", status=1)
        self.assertIn("(2/2) Approve this change", screens[4])
        self.assertIn("(2/2) Approve these changes", screens[5])
        self.assertIn("(1/2) Approve this change [y,n,v,a,q,?]", screens[6])
        self.assertEqual(self.standards("a", "b"), ["old\nk\ne 12\n", "old\nk\ne 14\n"])

    def test_no_arrow_or_letter_of_a_word_approves_all(self):
        self.converse("\x1b[A", "n", "e", "a", "c", "h", "q", status=1)
        self.assertEqual(self.standards("a"), ["old\nk\ne 11\n"])

    def test_ctrl_c_as_a_key_writes_nothing(self):
        self.converse("y", "\x03", status=-signal.SIGINT)
        self.assertEqual(self.standards("a"), ["old\nk\ne 11\n"])

    def test_all_takes_the_rest_and_shows_it(self):
        self.assertIn("+e 12", self.converse("a", status=0)[1])
        self.ttrun()

    def test_the_end_of_input_keeps_what_was_approved(self):
        self.converse("y\n", END_OF_INPUT, status=1)
        self.assertEqual(self.standards("a"), ["new\nk\ne 11\n"])

    def test_being_ended_writes_nothing(self):
        self.converse("y\n", signal.SIGTERM, status=-signal.SIGTERM)
        self.assertEqual(self.standards("a"), ["old\nk\ne 11\n"])


class RulesInPlaceOfApproval(PromptTest):
    OLD = "energy 1.2345678901234\nk\nold\n"

    def make_suite(self, tests, **options):
        super().make_suite(tests, config="[floating_point_tolerance]\nstdout:0\n", **options)

    def test_noise_gets_a_rule_and_a_change_is_approved(self):
        self.failing_suite({"a": (self.OLD, "energy 1.2345678901239\nk\nnew\n")})
        screens = self.converse("r\n", "y\n", status=0)
        self.assertIn("stdout:^energy{WORD 2}{REL 9e-13}", screens[0])
        self.assertIn("[y,n,r,v,a,q,?]", screens[0])
        self.assertIn("[y,n,b,v,a,q,?]", screens[1])
        self.assertIn("+stdout:^energy{WORD 2}{REL 9e-13}", screens[2])
        self.assertEqual(self.standards("a"), [self.OLD.replace("old", "new")])
        self.ttrun()

    def test_one_rule_settles_every_change_that_it_passes(self):
        self.failing_suite({"a": (self.OLD, self.OLD.replace("1234\n", "1239\n")),
                            "b": ("energy 1.2345678901234 eV\n", "energy 1.2345678901235 eV\n")})
        self.converse("r\n", status=0)
        self.assertEqual(self.standards("a"), [self.OLD])
        self.ttrun()

    def test_going_back_takes_a_rule_back(self):
        self.failing_suite({"a": (self.OLD, "energy 1.2345678901239\nk\nnew\n")})
        before = self.read("config.app")
        self.converse("r", "b", "n", "n", status=1)
        self.assertEqual(self.read("config.app"), before)

    def test_ctrl_c_writes_no_rule(self):
        self.failing_suite({"a": (self.OLD, "energy 1.2345678901239\nk\nnew\n")})
        before = self.read("config.app")
        self.converse("r\n", signal.SIGINT, status=-signal.SIGINT)
        self.assertEqual(self.read("config.app"), before)
