/* grub-mkrescue reads a folder, so this is the one job that needs temporary files on a disk. */
#include "tools/iso/grub.h"

#include "tools/base/child.h"
#include "tools/base/files.h"
#include "tools/base/interruptions.h"
#include "tools/base/limits.h"

#include <stdio.h>

#define IMAGE_LIMIT (2 * ARCHIVE_LIMIT + 64 * MIB)

/* Fedora and openSUSE name it after GRUB 2. */
static const char *rescue_tool(void)
{
    return check_installed("grub2-mkrescue", NULL, NULL) ? "grub2-mkrescue" : "grub-mkrescue";
}

/* grub-mkrescue leaves out, without a word, any firmware whose files are missing. */
bool grub_check(GError **error)
{
    const struct {
        const char *name, *package;
    } needs[] = {
        {rescue_tool(), "grub-common"},
        {"xorriso", "xorriso"},
        {"mformat", "mtools"},
        {"/usr/lib/grub/i386-pc", "grub-pc-bin"},
        {"/usr/lib/grub/x86_64-efi", "grub-efi-amd64-bin"},
        {"/usr/lib/grub/i386-efi", "grub-efi-ia32-bin"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (!check_installed(needs[i].name, needs[i].package, error))
            return false;
    return true;
}

static bool write_tree(const char *root, GHashTable *files, GError **error)
{
    GHashTableIter next;
    void *name, *bytes;
    for (g_hash_table_iter_init(&next, files); g_hash_table_iter_next(&next, &name, &bytes);) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0755);
        if (!g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                 (gssize)g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}

/* What the tool says is shown only if it fails. */
static bool run_tool(struct child *tool, GError **error)
{
    g_auto(descriptor) messages = scratch_open(error);
    if (messages < 0 || !child_start(tool, messages, error))
        return false;
    if (child_wait(tool) == 0)
        return true;
    g_autofree char *text = scratch_text(messages);
    fputs(text, stderr);
    return fail(error, "%s could not make the image%s", (char *)tool->words->pdata[0],
                limits_file_advice());
}

/* The module that starts a Multiboot kernel keeps variables among its code. GRUB 2.14 has the
 * firmware make code read-only, where it can, and then crashes on them. So the image gets a copy
 * whose code is marked as writable. */
static bool add_relocator(const char *root, const char *platform, GError **error)
{
    g_autofree char *folder = g_build_filename(root, "boot/grub", platform, NULL);
    g_autofree char *copy = g_build_filename(folder, "relocator.mod", NULL);
    g_mkdir_with_parents(folder, 0755);
    g_autoptr(Child) objcopy = child_new("binutils");
    child_add_words(objcopy, X86_PREFIX "objcopy --set-section-flags .text=alloc,load,code");
    child_add_words(objcopy, "/usr/lib/grub/%s/relocator.mod", platform);
    child_add(objcopy, copy);
    return run_tool(objcopy, error);
}

/* Its own temporary files go into `folder` as well, since it leaves them behind when it fails. */
static GBytes *run_in(const char *folder, GHashTable *files, GError **error)
{
    g_autofree char *root = g_build_filename(folder, "root", NULL);
    g_autofree char *image = g_build_filename(folder, "image.iso", NULL);
    g_autoptr(Child) grub = child_new("grub-common");
    child_add_words(grub, "%s --fonts= --themes= --locales= -volid FRAMEWALK -o", rescue_tool());
    child_add(grub, image);
    child_add(grub, root);
    g_setenv("TMPDIR", folder, TRUE);
    bool made = write_tree(root, files, error) && add_relocator(root, "x86_64-efi", error) &&
                add_relocator(root, "i386-efi", error) && run_tool(grub, error);
    return made ? read_file(image, IMAGE_LIMIT, error) : NULL;
}

/* Signals wait for the second or two that this takes, so that the folder is always removed. */
GBytes *grub_make_image(GHashTable *files, GError **error)
{
    interruptions_defer();
    g_autofree char *folder = g_dir_make_tmp("framewalk-XXXXXX", NULL);
    if (!folder)
        fail(error, "cannot make a scratch folder in %s; " TMPDIR_ADVICE, g_get_tmp_dir());
    GBytes *image = folder ? run_in(folder, files, error) : NULL;
    if (folder)
        remove_tree(folder);
    interruptions_resume();
    return image;
}
