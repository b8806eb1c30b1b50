# The manual.

dist_man_MANS = \
	man/ttapprove.1 \
	man/ttcheck.1 \
	man/ttdiff.1 \
	man/ttfilter.1 \
	man/ttkit-calibration.7 \
	man/ttkit-cases.5 \
	man/ttkit-check.5 \
	man/ttkit-formats.5 \
	man/ttkit-plain.5 \
	man/ttkit-reports.7 \
	man/ttkit-revisions.7 \
	man/ttkit-rules.5 \
	man/ttkit-slurm.7 \
	man/ttkit-suites.5 \
	man/ttkit-tutorial.7 \
	man/ttkit-workflow.5 \
	man/ttkit.7 \
	man/ttkit.ini.5 \
	man/ttrun.1
