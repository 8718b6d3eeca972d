/* Linux's errors, which are the same on i386 and x86-64. A system call returns one negated. */
#pragma once

#define ERRORS(ERROR)                                                                              \
    ERROR(EPERM, 1, "not permitted")                                                               \
    ERROR(ENOENT, 2, "no such file")                                                               \
    ERROR(ESRCH, 3, "no such process")                                                             \
    ERROR(EINTR, 4, "interrupted by a signal")                                                     \
    ERROR(EBADF, 9, "a bad descriptor")                                                            \
    ERROR(EAGAIN, 11, "try again")                                                                 \
    ERROR(ENOMEM, 12, "out of memory")                                                             \
    ERROR(EACCES, 13, "permission denied")                                                         \
    ERROR(EFAULT, 14, "a bad address")                                                             \
    ERROR(EEXIST, 17, "it exists already")                                                         \
    ERROR(ENODEV, 19, "no such device")                                                            \
    ERROR(ENOTDIR, 20, "not a folder")                                                             \
    ERROR(EISDIR, 21, "it is a folder")                                                            \
    ERROR(EINVAL, 22, "a bad argument")                                                            \
    ERROR(EMFILE, 24, "too many open files")                                                       \
    ERROR(ENOTTY, 25, "not a terminal")                                                            \
    ERROR(EFBIG, 27, "the file is too large")                                                      \
    ERROR(ENOSPC, 28, "no space left")                                                             \
    ERROR(ESPIPE, 29, "it cannot seek")                                                            \
    ERROR(ERANGE, 34, "out of range")                                                              \
    ERROR(ENAMETOOLONG, 36, "the name is too long")                                                \
    ERROR(ENOSYS, 38, "this kernel has no such call")                                              \
    ERROR(EOVERFLOW, 75, "the value is too large")                                                 \
    ERROR(ETIMEDOUT, 110, "the time is up")

#define ERROR_NUMBER(name, number, meaning) name = (number),
