/* Heat spreading along an insulated rod, u_t = u_xx on [0, 1], by finite volumes.
 *
 * Usage: heat CELLS.  Prints the heat in the rod before and after, and the largest error against
 * the exact solution.  The time step goes with the square of the cell width, so the method is of
 * second order in that width. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 2048 };

static const double pi = 3.14159265358979323846, end_time = 0.02;

static double exact(double x, double time)
{
	return 2 + cos(pi * x) * exp(-pi * pi * time);
}

/* u[1] to u[cells] are the cells.  u[0] and u[cells + 1] lie just behind the walls. */
static void advance(double *u, long cells, double step_over_width_squared)
{
	/* No heat crosses a wall. */
	u[0] = u[1];
	u[cells + 1] = u[cells];

	double left = u[0];

	for (long i = 1; i <= cells; i++) {
		const double old = u[i];

		u[i] += step_over_width_squared * (left - 2 * old + u[i + 1]);
		left = old;
	}
}

static double total_heat(const double *u, long cells)
{
	double sum = 0;

	for (long i = 1; i <= cells; i++)
		sum += u[i];
	return sum / (double)cells;
}

int main(int argc, char **argv)
{
	static double u[MOST_CELLS + 2];
	const long cells = argc == 2 ? strtol(argv[1], NULL, 10) : 0;

	if (cells < 2 || cells > MOST_CELLS) {
		fprintf(stderr, "usage: heat CELLS, from 2 to %d\n", MOST_CELLS);
		return 2;
	}
	const double width = 1 / (double)cells;
	const long steps = cells * cells / 16 + 1;
	double error = 0;

	for (long i = 1; i <= cells; i++)
		u[i] = exact(((double)i - 0.5) * width, 0);
	printf("heat before = %.17g\n", total_heat(u, cells));
	for (long step = 0; step < steps; step++)
		advance(u, cells, end_time / (double)steps / (width * width));
	for (long i = 1; i <= cells; i++)
		error = fmax(error, fabs(u[i] - exact(((double)i - 0.5) * width, end_time)));
	printf("heat after = %.17g\nerror = %.6e\n", total_heat(u, cells), error);
	return 0;
}
