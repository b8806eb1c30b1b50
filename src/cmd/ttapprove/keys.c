#include "cmd/ttapprove/keys.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "base/ascii.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f };

static void drop(struct keyboard *keyboard, size_t count)
{
	keyboard->len -= count;
	memmove(keyboard->typed, keyboard->typed + count, keyboard->len);
}

struct slice key_rest_of_word(struct keyboard *keyboard)
{
	const size_t len =
		slice_leading((struct slice){ keyboard->typed, keyboard->len }, is_letter).len;

	/* Without Enter after them, they are keys that were pressed while we were busy. */
	if (len == keyboard->len || !strchr("\r\n", keyboard->typed[len]))
		return slice_of("");
	memcpy(keyboard->word, keyboard->typed, len);
	drop(keyboard, len + 1);
	return (struct slice){ keyboard->word, len };
}

/* The letter that ends an arrow's sequence must not be taken for an answer. */
static int take_sequence(struct keyboard *keyboard)
{
	size_t last = keyboard->len > 1;

	if (last && (keyboard->typed[1] == '[' || keyboard->typed[1] == 'O'))
		for (last++; last + 1 < keyboard->len && keyboard->typed[last] < '@';)
			last++;
	last = last < keyboard->len ? last : keyboard->len - 1;
	const char final = keyboard->typed[last];

	drop(keyboard, last + 1);
	return last > 1 && (final == 'A' || final == 'D') ? KEY_BACK : KEY_OTHER;
}

static int take_key(struct keyboard *keyboard)
{
	while (keyboard->len == 0) {
		const ssize_t count = read(STDIN_FILENO, keyboard->typed, sizeof(keyboard->typed));

		if (count == 0 || (count < 0 && errno != EINTR))
			return KEY_END;
		keyboard->len = count < 0 ? 0 : (size_t)count;
	}
	const int key = (unsigned char)keyboard->typed[0];

	if (key == ESCAPE)
		return take_sequence(keyboard);
	drop(keyboard, 1);
	return key == DELETE || key == '\b' ? KEY_BACK : key;
}

/* Signals come as keys meanwhile, so that none can leave the terminal without its echo. */
static int read_raw(struct keyboard *keyboard, const char *question, const struct termios *usual)
{
	struct termios raw = *usual;
	int key;

	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	fputs(question, stdout);
	fflush(stdout);
	do
		key = take_key(keyboard);
	while (key == '\n' || key == '\r' || key == ' ');
	tcsetattr(STDIN_FILENO, TCSANOW, usual);
	return key;
}

int key_read(struct keyboard *keyboard, const char *question)
{
	for (struct termios usual; tcgetattr(STDIN_FILENO, &usual) == 0;) {
		const int key = read_raw(keyboard, question, &usual);

		/* A Ctrl-D that was typed ahead arrives as a NUL. */
		if (key == 0 || key == usual.c_cc[VEOF])
			return KEY_END;
		if (key != usual.c_cc[VINTR] && key != usual.c_cc[VSUSP] &&
		    key != usual.c_cc[VQUIT])
			return key;
		putchar('\n');
		fflush(stdout);
		raise(key == usual.c_cc[VINTR] ? SIGINT :
		      key == usual.c_cc[VSUSP] ? SIGTSTP :
						 SIGQUIT);
	}
	return KEY_END;
}
