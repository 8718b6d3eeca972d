/* The text of --help. docs/framewalk.1 and docs/command.md say the same at length. */
#pragma once

extern const char help_text[];
