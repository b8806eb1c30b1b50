"""The examples for CMake, Meson and Automake, under the real tools."""

import json
import re
import shutil
import unittest

from harness import BIN, SOURCE, ProgramTest

BROKEN = "-DBROKEN"


class BuildSystemTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "data/examples/build-systems", self.folder, dirs_exist_ok=True,
                        copy_function=shutil.copyfile)
        self.call("chmod", "-R", "u+w", ".")
        self.write({"square.c": self.read("square.c").replace(
            "x * x", "\n#ifdef BROKEN\nx > 9 ? 0 :\n#endif\nx * x")})


@unittest.skipUnless(shutil.which("cmake"), "needs cmake")
class CMakeTest(BuildSystemTest):
    def setUp(self):
        super().setUp()
        prefix = self.home / "my prefix"
        shutil.copytree(SOURCE / "data/cmake", prefix / "share/cmake/ttkit")
        (prefix / "bin").symlink_to(BIN)
        self.env["CMAKE_PREFIX_PATH"] = str(prefix)

    def ctest(self, *arguments, status=0, cwd="build"):
        shown = self.call("ctest", *arguments, cwd=cwd, status=status).stdout
        return dict(re.findall(r"Test +#\d+: (.*?) \.*[ *]+(Passed|Failed|Skipped)", shown))

    def without_program(self, arguments=""):
        self.write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\n"
                    "enable_testing()\nfind_package(ttkit REQUIRED)\n"
                    f"ttkit_discover_tests(other {arguments})\n"})
        self.call("cmake", "-B", "build")

    def test_each_build_folder_tests_its_own_program(self):
        for folder, flags in ("build", ""), ("broken", BROKEN):
            self.call("cmake", "-B", folder, f"-DCMAKE_C_FLAGS={flags}")
            self.call("cmake", "--build", folder)
        self.assertEqual(self.ctest(), {"square:small": "Passed", "square:large": "Passed"})
        self.assertEqual(self.ctest(cwd="broken", status=8),
                         {"square:small": "Passed", "square:large": "Failed"})

    @unittest.skipUnless(shutil.which("ninja"), "needs ninja")
    def test_each_configuration_tests_its_own_program(self):
        self.call("cmake", "-B", "build", "-G", "Ninja Multi-Config",
                  f"-DCMAKE_C_FLAGS_RELEASE={BROKEN}")
        for name, status, result in ("Debug", 0, "Passed"), ("Release", 8, "Failed"):
            self.call("cmake", "--build", "build", "--config", name)
            self.assertEqual(self.ctest("-C", name, status=status)["square:large"], result)

    def test_any_id_and_any_result_reaches_ctest(self):
        self.without_program("PREFIX p/ ARGS --timeout 60 PROPERTIES LABELS golden")
        self.write({"other/a;b [$x\\.check": '@Command "true";\n', "other/t.yml": """\
applications:
- {test_name: m, matrix: {n: [1]}, command: "echo ${n}"}
- {test_name: later, command: "true", skip_integration_test: not yet}
- {test_name: typo, command: "true", timout: 1}
"""})
        self.assertEqual(self.ctest("-L", "golden", status=8),
                         {"p/a;b [$x\\.check": "Passed", "p/m[n=1]": "Passed",
                          "p/later": "Skipped", "p/typo": "Failed"})

    def test_a_plain_suite_with_a_restart(self):
        self.without_program()
        self.write({"other/ttkit.ini": "[tests.p]\neach = *.sh\nrun = sh {file}\n"
                                       "[override.restart]\nmatch = read\ncontinues = write\n",
                    "other/write.sh": "echo 1 >state", "other/write.expected": "",
                    "other/read.sh": "cat state", "other/read.expected": "1\n", "other/new.sh": ""})
        self.assertEqual(self.ctest("-j2", status=8),
                         {"p:write": "Passed", "p:read": "Passed", "p:new": "Failed"})

    def test_a_suite_that_cannot_be_listed_fails(self):
        self.without_program()
        self.write({"other/a.check": '@Command "true";\n', "other/ttkit.ini": "[rnu]\n"})
        self.assertEqual(self.ctest(status=8), {"(tests that were not loaded)": "Failed"})

    def test_tests_that_share_a_folder_keep_their_order(self):
        self.without_program()
        self.write({f"other/{name}.check": '@Command "true";\n' for name in "ab"})
        tests = json.loads(self.call("ctest", "--show-only=json-v1", cwd="build").stdout)["tests"]
        self.assertIn({"name": "DEPENDS", "value": ["a.check"]}, tests[1]["properties"])


class TapTest(BuildSystemTest):
    @unittest.skipUnless(shutil.which("meson"), "needs meson")
    def test_meson(self):
        self.call("meson", "setup", "build")
        self.assertIn("2 subtests passed", self.call("meson", "test", "-C", "build").stdout)
        self.call("meson", "configure", "build", f"-Dc_args={BROKEN}")
        self.assertRegex(self.call("meson", "test", "-v", "-C", "build", status=1).stdout,
                         "square:large +FAIL")

    @unittest.skipUnless(shutil.which("automake"), "needs automake")
    def test_automake(self):
        self.call("sh", "-c", "autoreconf -i && mkdir build && cd build && ../configure")
        self.assertIn("# PASS:  2", self.call("make", "check", cwd="build").stdout)
        shown = self.call("make", "clean", "check", f"CFLAGS={BROKEN}", cwd="build", status=2)
        self.assertIn("FAIL: golden.suite 2 - square:large", shown.stdout)
