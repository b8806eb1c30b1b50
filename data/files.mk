# The report's assets, and the examples.

report_assets = \
	data/report/address.js \
	data/report/axes.js \
	data/report/diff.js \
	data/report/dom.js \
	data/report/entries.js \
	data/report/page.html \
	data/report/page.js \
	data/report/pictures.js \
	data/report/plots.js \
	data/report/run.js \
	data/report/style.css \
	data/report/text.js

example_files = \
	data/demo/rod.c \
	data/demo/run \
	data/demo/suite/hot_spot.expected \
	data/demo/suite/hot_spot.in \
	data/demo/suite/ramp.expected \
	data/demo/suite/ramp.in \
	data/demo/suite/ttkit.ini \
	data/demo/suite/ttkit.rules \
	data/demo/suite/uniform.expected \
	data/demo/suite/uniform.in \
	data/examples/build-systems/CMakeLists.txt \
	data/examples/build-systems/Makefile.am \
	data/examples/build-systems/configure.ac \
	data/examples/build-systems/golden.suite \
	data/examples/build-systems/meson.build \
	data/examples/build-systems/square.c \
	data/examples/build-systems/tests/config.square \
	data/examples/build-systems/tests/large/options.square \
	data/examples/build-systems/tests/large/stderr.square \
	data/examples/build-systems/tests/large/stdout.square \
	data/examples/build-systems/tests/small/options.square \
	data/examples/build-systems/tests/small/stderr.square \
	data/examples/build-systems/tests/small/stdout.square \
	data/examples/build-systems/tests/testsuite.square \
	data/examples/convergence/heat.c \
	data/examples/convergence/heat.workflow.yml \
	data/examples/convergence/ttkit.ini \
	data/examples/recipes/CMakeLists.txt \
	data/examples/recipes/Makefile.am \
	data/examples/recipes/ci-job \
	data/examples/recipes/compare \
	data/examples/recipes/configure.ac \
	data/examples/recipes/github.yml \
	data/examples/recipes/gitlab.yml \
	data/examples/recipes/square \
	data/examples/recipes/square.expected \
	data/examples/recipes/square.in \
	data/examples/simtools/ttkit.ini \
	data/examples/simtools/ttkit/errors.txt \
	data/examples/simtools/ttkit/exempt.txt \
	data/examples/simtools/ttkit/is_production_db.sh \
	data/examples/simtools/ttkit/validate.py \
	data/examples/targets/circle.sh \
	data/examples/targets/glpsol.sh \
	data/examples/targets/modellist.json \
	data/examples/targets/ttkit.ini \
	data/examples/targets/workshop.mod \
	data/examples/workflow/flight.schema.yml \
	data/examples/workflow/increasing.py \
	data/examples/workflow/static/lob.ecsv \
	data/examples/workflow/throw.py \
	data/examples/workflow/throw.workflow.yml \
	data/examples/workflow/ttkit.ini \
	data/report.png
