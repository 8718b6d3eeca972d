/* A lesson's page. docs/site.md says how a lesson is marked up. */
#pragma once

void write_lesson(unsigned index);
