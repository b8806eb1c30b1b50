/* orders.h: pairs of texts with the same lines, where moving has changed what a line means. */
#ifndef TESTS_ADVISE_ORDERS_H
#define TESTS_ADVISE_ORDERS_H

static const char *const telling_orders[][2] = {
	{ "1\n2\n3\n", "3\n2\n1\n" },
	{ "a.txt\nb.txt\n", "b.txt\na.txt\n" },
	{ "open file\nclose file\n", "close file\nopen file\n" },
	{ "step 1 ok\nstep 2 ok\n", "step 2 ok\nstep 1 ok\n" },
	{ "found 3 errors\nfound 5 errors\n", "found 5 errors\nfound 3 errors\n" },
	{ "case A\n result ok\ncase B\n result bad\n",
	  "case A\n result bad\ncase B\n result ok\n" },
	{ "case A\nresult ok\ncase B\nresult bad\n", "case B\nresult ok\ncase A\nresult bad\n" },
	{ "case A\nresult ok\ncase B\nresult bad\n", "case B\nresult bad\ncase A\nresult ok\n" },
	{ "case A\njob 1 failed\ncase B\n", "case A\ncase B\njob 1 failed\n" },
	{ "job 1 ran\nn 1\njob 2 ran\nn 2\n", "job 2 ran\nn 1\njob 1 ran\nn 2\n" },
	{ "job 1 ran\n x = 1\njob 2 ran\n y = 2\n", "job 1 ran\n y = 2\njob 2 ran\n x = 1\n" },
	{ "job 1 ran\n x = 1\njob 2 ran\n y = 2\n", "job 2 ran\n y = 2\njob 1 ran\n x = 1\n" },
	{ "Passed:\ntest 1 ran\nFailed:\ntest 2 ran\n",
	  "Passed:\ntest 2 ran\nFailed:\ntest 1 ran\n" },
	{ "kept\nfile a.c\nlost\nfile b.c\n", "kept\nfile b.c\nlost\nfile a.c\n" },
	{ "rank 0 up\nrank 1 n 5\nrank 1 n 7\n", "rank 1 n 7\nrank 0 up\nrank 1 n 5\n" },
};

#endif
