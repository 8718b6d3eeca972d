/* Stands in for the start of a C library that has argv in the frame pointer when it calls main. */
#include <unistd.h>

int __libc_start_main(int (*main)(void), int argc, char **argv)
{
    int status;
    __asm__ volatile("mov %[argv], %%rbp; and $-16, %%rsp; call *%[main]"
                     : "=a"(status)
                     : [argv] "r"(argv + argc - 1), [main] "r"(main)
                     : "memory");
    _exit(status);
}
