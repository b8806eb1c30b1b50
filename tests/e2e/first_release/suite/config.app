executable:/bin/sh
filename_convention_scheme:standard
[run_dependent_text]
stdout:^pid
stdout:$API_TOKEN{REPLACE <token>}
[floating_point_tolerance]
stdout:0.01
