/* Work that must clean up after itself puts Ctrl-C and its like off until it is done. */
#pragma once

/* Children that start in between are not interrupted either. */
void interruptions_defer(void);

/* Ends the command, if a signal asked for that meanwhile. */
void interruptions_resume(void);
