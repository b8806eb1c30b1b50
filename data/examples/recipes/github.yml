# GitHub Actions: save this as .github/workflows/tests.yml, and ci-job in the repository's top folder.
# Add steps that install ttkit and build your program.
name: tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: ./ci-job tests --annotations
      - if: always()
        run: cat artifacts/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          # The run directory stays behind: this action refuses some characters in file names.
          path: artifacts/*.*
