#!/bin/sh
# Prints the area and the kind of a circle of radius 2.
awk 'BEGIN { printf "area = %.9f\nkind = round\n", 4 * atan2(0, -1) }'
