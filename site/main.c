/* make-site NAME writes build/course/NAME.html, and the files that only that page needs. NAME is
 * "index", a lesson's, or that of a lab's page. mk/course.mk runs it from the project's folder. */
#include "site/document.h"
#include "site/index.h"
#include "site/lesson.h"
#include "site/runs.h"

#include <string.h>

static void write_page(const char *name)
{
    const struct lesson *lesson;
    for (unsigned i = 0; (lesson = item_at(lessons, i)); i++) {
        if (strcmp(lesson->name, name) == 0) {
            write_lesson(i);
            return;
        }
    }
    for (unsigned i = 0; i < all_labs->len; i++) {
        for (int bits = 32; bits <= 64; bits += 32) {
            g_autofree char *page = lab_page(all_labs->pdata[i], bits);
            if (lab_suits(all_labs->pdata[i], bits) && strcmp(page, name) == 0) {
                write_lab(i, bits);
                return;
            }
        }
    }
    give_up("%s is neither in the table of " COURSE_FOLDER "README.md nor in labs/course.txt",
            name);
}

int main(int count, char **arguments)
{
    if (count != 2)
        give_up("name one page; `make course` writes them all");
    contents_load();
    if (strcmp(arguments[1], "index") == 0)
        write_index();
    else
        write_page(arguments[1]);
    return 0;
}
