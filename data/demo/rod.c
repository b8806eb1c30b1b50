/* rod: heat flowing along a rod whose ends are held at zero.  The demo's program under test.
 *
 * Its standard input gives the number of cells, the seconds to simulate, and a profile.
 * The profile is a list of temperatures, spread evenly from one end to the other.  The rod is cut
 * into blocks, which are dealt with in a different order on every run, as threads or MPI ranks
 * would be.  So the output has all the usual noise: a date, a process id, a run time, lines in
 * varying order, and sums whose last digits depend on that order. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BLOCKS = 4, REPORTS = 4, MAX_CELLS = 1000, MAX_POINTS = 100 };

static const double diffusivity = 0.1;

struct rod {
	int cells;
	double temperature[MAX_CELLS];
};

static void shuffle_blocks(int order[BLOCKS])
{
	for (int i = 0; i < BLOCKS; i++) {
		const int other = rand() % (i + 1);

		order[i] = i;
		order[i] = order[other];
		order[other] = i;
	}
}

static int first_cell(const struct rod *rod, int block)
{
	return block * rod->cells / BLOCKS;
}

/* Gives 0 at the end of the input. */
static double read_number(void)
{
	char word[64];

	return scanf("%63s", word) == 1 ? strtod(word, NULL) : 0;
}

/* Each cell starts at the profile's value at its centre. */
static int read_profile(struct rod *rod)
{
	double points[MAX_POINTS];
	char word[64];
	int count = 0;

	while (count < MAX_POINTS && scanf("%63s", word) == 1)
		points[count++] = strtod(word, NULL);
	if (count < 2)
		return -1;
	for (int i = 0; i < rod->cells; i++) {
		const double place = (i + 0.5) / rod->cells * (count - 1);
		const int left = (int)place;

		rod->temperature[i] =
			points[left] + (place - left) * (points[left + 1] - points[left]);
	}
	return 0;
}

/* One explicit step.  Beyond each end lies a mirror image, which holds the end itself at zero. */
static void advance(struct rod *rod, double step)
{
	const double rate = diffusivity * step * rod->cells * rod->cells;
	double *cell = rod->temperature;
	double left = -cell[0];

	for (int i = 0; i < rod->cells; i++) {
		const double here = cell[i];
		const double right = i + 1 < rod->cells ? cell[i + 1] : -here;

		cell[i] = here + rate * (left - 2 * here + right);
		left = here;
	}
}

static void report(const struct rod *rod, double seconds)
{
	double heat = 0, peak = 0;
	int order[BLOCKS];

	shuffle_blocks(order);
	for (int turn = 0; turn < BLOCKS; turn++) {
		for (int i = first_cell(rod, order[turn]); i < first_cell(rod, order[turn] + 1);
		     i++) {
			heat += rod->temperature[i] / rod->cells;
			if (rod->temperature[i] > peak)
				peak = rod->temperature[i];
		}
	}
	printf("%6.2f  %20.16f  %10.6f\n", seconds, heat, peak);
}

static void solve(struct rod *rod, double seconds)
{
	const double stable_step = 0.25 / (diffusivity * rod->cells * rod->cells);
	const double interval = seconds / REPORTS;
	const long steps = (long)(interval / stable_step) + 1;
	int order[BLOCKS];

	shuffle_blocks(order);
	for (int turn = 0; turn < BLOCKS; turn++)
		printf("block %d takes cells %d to %d\n", order[turn], first_cell(rod, order[turn]),
		       first_cell(rod, order[turn] + 1) - 1);
	printf("%6s  %20s  %10s\n", "time", "heat", "peak");
	report(rod, 0);
	for (int done = 1; done <= REPORTS; done++) {
		for (long i = 0; i < steps; i++)
			advance(rod, interval / (double)steps);
		report(rod, done * interval);
	}
}

int main(void)
{
	static struct rod rod;
	const time_t now = time(NULL);
	const double cells = read_number();
	const double seconds = read_number();

	srand((unsigned)now ^ (unsigned)getpid());
	printf("rod: process %ld, started %s", (long)getpid(), ctime(&now));
	if (!(cells >= BLOCKS && cells <= MAX_CELLS)) {
		fprintf(stderr, "rod: there must be %d to %d cells\n", BLOCKS, MAX_CELLS);
		return 2;
	}
	rod.cells = (int)cells;
	if (read_profile(&rod) < 0) {
		fprintf(stderr, "rod: the profile needs at least two temperatures\n");
		return 1;
	}
	solve(&rod, seconds);
	printf("finished in %.6f s\n", (double)clock() / CLOCKS_PER_SEC);
	return 0;
}
