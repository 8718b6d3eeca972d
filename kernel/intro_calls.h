/* The part of the tour that needs real frames to walk. */
#pragma once

/* Calls three nested functions, and prints the EBP chain from inside the innermost. */
void intro_show_calls(void);
