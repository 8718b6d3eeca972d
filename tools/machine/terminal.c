/* Raw mode and the alternate screen. The state is global because signal handlers undo it. */
#include "tools/machine/terminal.h"

#include "lib/views/screen/grid.h"
#include "tools/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define ENTER_SCREEN "\033[?1049h\033[H\033[2J"
/* Cancel a half-sent sequence; plain colours; line wrap and cursor on; the user's own screen. */
#define LEAVE_SCREEN "\030\033[0m\033[?7h\033[?25h\033[?1049l"

static struct terminal terminal;
static struct termios original;
static volatile sig_atomic_t borrowed;

void terminal_size(unsigned *columns, unsigned *rows)
{
    /* A serial line reports no size. */
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *columns = size.ws_col ? size.ws_col : LEAST_COLUMNS;
    *rows = size.ws_row ? size.ws_row : LEAST_ROWS;
}

void terminal_borrow(void)
{
    /* Ctrl-Z and Ctrl-\ still raise signals. Ctrl-C is a byte, as it may be meant for a program. */
    tcgetattr(terminal.keys, &original);
    struct termios raw = original;
    cfmakeraw(&raw);
    raw.c_lflag |= ISIG;
    raw.c_cc[VINTR] = _POSIX_VDISABLE;
    borrowed = true;
    tcsetattr(terminal.keys, TCSADRAIN, &raw);
    write_all(STDOUT_FILENO, ENTER_SCREEN, strlen(ENTER_SCREEN));
}

void terminal_return(void)
{
    if (!borrowed)
        return;
    borrowed = false;
    write_all(STDOUT_FILENO, LEAVE_SCREEN, strlen(LEAVE_SCREEN));
    tcsetattr(terminal.keys, TCSAFLUSH, &original);
}

static void on_resize(G_GNUC_UNUSED int number)
{
    int saved_errno = errno;
    eventfd_write(terminal.changes, 1);
    errno = saved_errno;
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER | SA_RESTART};
    sigaction(number, &action, NULL);
}

/* Lets the signal do what it would have done. Only SIGTSTP comes back from that, after `fg`. */
static void on_interruption(int number)
{
    int saved_errno = errno;
    bool was_borrowed = borrowed;
    terminal_return();
    handle(number, SIG_DFL);
    raise(number);
    handle(number, on_interruption);
    if (was_borrowed)
        terminal_borrow();
    on_resize(number);
    errno = saved_errno;
}

const struct terminal *terminal_open(GError **error)
{
    /* With `--stdin -`, standard input is the program's. */
    terminal.keys = isatty(STDIN_FILENO) ? STDIN_FILENO : open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (!isatty(STDOUT_FILENO) || terminal.keys < 0) {
        fail(error, "the stepper needs a terminal; use --window, or `framewalk run` for a log");
        return NULL;
    }
    unsigned columns = 0, rows = 0;
    terminal_size(&columns, &rows);
    if (columns < LEAST_COLUMNS || rows < LEAST_ROWS) {
        fail(error, "the terminal is %ux%u, and the stepper needs %dx%d; make it larger", columns,
             rows, LEAST_COLUMNS, LEAST_ROWS);
        return NULL;
    }

    terminal.changes = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    handle(SIGWINCH, on_resize);
    static const int interruptions[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGTSTP, SIGPIPE,
                                        SIGALRM, SIGUSR1, SIGUSR2, SIGABRT, SIGSEGV};
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++)
        handle(interruptions[i], on_interruption);
    return &terminal;
}
