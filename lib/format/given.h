/* What the command and the kernel agree on about the files and variables that a program is given.
 */
#pragma once

#define DEFAULT_ENVIRONMENT "HOME=/\0PATH=/usr/bin:/bin\0TERM=dumb"
#define MAX_GIVEN_FILES     256
#define MAX_PATH            256 /* the NUL included */
