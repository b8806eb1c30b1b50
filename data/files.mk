# The report's assets, and the examples.

report_assets =

example_files = \
	data/demo/rod.c \
	data/demo/suite/config.rod \
	data/demo/suite/testsuite.rod \
	data/demo/suite/hot_spot/options.rod \
	data/demo/suite/hot_spot/stderr.rod \
	data/demo/suite/hot_spot/stdin.rod \
	data/demo/suite/hot_spot/stdout.rod \
	data/demo/suite/no_profile/exitcode.rod \
	data/demo/suite/no_profile/options.rod \
	data/demo/suite/no_profile/stderr.rod \
	data/demo/suite/no_profile/stdout.rod \
	data/demo/suite/ramp/options.rod \
	data/demo/suite/ramp/stderr.rod \
	data/demo/suite/ramp/stdin.rod \
	data/demo/suite/ramp/stdout.rod \
	data/demo/suite/uniform/options.rod \
	data/demo/suite/uniform/stderr.rod \
	data/demo/suite/uniform/stdin.rod \
	data/demo/suite/uniform/stdout.rod
