/* The program under test: the square of each argument. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		const double x = strtod(argv[i], NULL);

		printf("%g\n", x * x);
	}
	return 0;
}
