/* The site's first page: the course's README, with a card for each lesson and for each lab. */
#pragma once

void write_index(void);
