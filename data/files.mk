# The report's assets, and the examples.

report_assets =

example_files =
