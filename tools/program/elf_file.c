/* Reading ELF headers. Like the dynamic loader, this trusts segments and needs no sections. */
#include "tools/program/elf_file.h"

#include "tools/base/files.h"

#include <ar.h>
#include <gelf.h>
#include <string.h>

#define DAMAGED "the ELF file is truncated or damaged; build or copy it again"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static bool holds(const struct elf_file *file, uint64_t offset, uint64_t size)
{
    size_t total = g_bytes_get_size(file->bytes);
    return offset <= total && size <= total - offset;
}

static bool begins_with(const struct elf_file *file, const char *magic)
{
    return holds(file, 0, strlen(magic)) &&
           memcmp(g_bytes_get_data(file->bytes, NULL), magic, strlen(magic)) == 0;
}

static const char *string_at(const struct elf_file *file, uint64_t offset)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    return offset < size && memchr(bytes + offset, '\0', size - offset) ? bytes + offset : "";
}

static uint64_t offset_of(Elf *elf, uint64_t address)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return segment.p_offset + (address - segment.p_vaddr);
    return 0;
}

static void add_folders(struct elf_file *file, const char *list, const char *path)
{
    g_autofree char *origin = g_path_get_dirname(path);
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        GString *expanded = g_string_new(*folder);
        g_string_replace(expanded, "${ORIGIN}", "$ORIGIN", 0);
        g_string_replace(expanded, "$ORIGIN", origin, 0);
        g_ptr_array_add(file->folders, g_string_free(expanded, FALSE));
    }
}

static void read_dynamic(struct elf_file *file, Elf *elf, const GElf_Phdr *segment,
                         const char *path)
{
    Elf_Data *table =
        elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_DYN);
    uint64_t strings = 0;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_STRTAB)
            strings = offset_of(elf, entry.d_un.d_ptr);

    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_NEEDED)
            g_ptr_array_add(file->needed, g_strdup(string_at(file, strings + entry.d_un.d_val)));
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
            add_folders(file, string_at(file, strings + entry.d_un.d_val), path);
    }
}

static bool read_segments(struct elf_file *file, Elf *elf, int count, const char *path)
{
    for (int i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment))
            return false;
        if (segment.p_filesz && !holds(file, segment.p_offset, segment.p_filesz))
            return false;
        struct load_segment load = {segment.p_paddr, segment.p_vaddr, segment.p_offset,
                                    MIN(segment.p_filesz, segment.p_memsz), segment.p_memsz};
        if (segment.p_type == PT_LOAD && load.size)
            g_array_append_val(file->segments, load);
        if (segment.p_type == PT_INTERP && !file->interpreter)
            file->interpreter = g_strdup(string_at(file, segment.p_offset));
        if (segment.p_type == PT_DYNAMIC)
            read_dynamic(file, elf, &segment, path);
    }
    return true;
}

/* An archive has the word size of the first object in it. */
static const char *inspect_archive(struct elf_file *file, Elf *archive)
{
    file->role = ELF_ARCHIVE;
    for (Elf_Cmd next = ELF_C_READ_MMAP; next != ELF_C_NULL && !file->bits;) {
        g_autoptr(Elf) member = elf_begin(-1, next, archive);
        if (elf_kind(member) == ELF_K_ELF)
            file->bits = gelf_getclass(member) == ELFCLASS64 ? 64 : 32;
        next = elf_next(member);
    }
    return file->bits ? NULL : "the archive is damaged, or has no ELF object in it";
}

/* Returns NULL, or what is wrong with the file. */
static const char *inspect(struct elf_file *file, const char *path)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    if (size == 0)
        return "the file is empty";
    if (begins_with(file, "MZ"))
        return "a Windows program; give framewalk its source, or an ELF built for Linux";
    bool is_known = begins_with(file, ELFMAG) || begins_with(file, ARMAG);
    if (!is_known && g_regex_match_simple("\\.(iso|img|bin)$", path, G_REGEX_RAW, 0))
        return "a disk image or a flat binary; give framewalk the ELF file that it was made from";
    if (!is_known)
        return "neither an ELF file nor a source file (.c, .cpp, .s, .S or .asm); leave headers "
               "out, and build other languages into .o files";

    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory((char *)bytes, size);
    if (elf_kind(elf) == ELF_K_AR)
        return inspect_archive(file, elf);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return DAMAGED;
    file->bits = gelf_getclass(elf) == ELFCLASS64 ? 64 : 32;
    if (header.e_machine != (file->bits == 64 ? EM_X86_64 : EM_386))
        return "built for another processor; framewalk runs i386 and x86-64 programs";
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN && header.e_type != ET_REL)
        return "an ELF file that is no program, such as a core dump";
    if (!holds(file, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize) ||
        !read_segments(file, elf, header.e_phnum, path))
        return DAMAGED;

    file->entry = header.e_entry;
    if (header.e_type == ET_REL)
        file->role = ELF_OBJECT;
    else
        file->role = header.e_type == ET_DYN && !header.e_entry ? ELF_LIBRARY : ELF_PROGRAM;
    return NULL;
}

/* Takes `bytes` over. */
static struct elf_file *elf_file_new(GBytes *bytes, const char *path, const char *name,
                                     GError **error)
{
    g_autoptr(ElfFile) file = g_new0(struct elf_file, 1);
    file->needed = g_ptr_array_new_with_free_func(g_free);
    file->folders = g_ptr_array_new_with_free_func(g_free);
    file->segments = g_array_new(FALSE, FALSE, sizeof(struct load_segment));
    file->bytes = bytes;
    const char *problem = inspect(file, path);
    if (problem)
        return FAIL_WITH_NULL(error, "%s: %s", name, problem);
    if (file->role == ELF_PROGRAM && !file->needed->len &&
        !multiboot_read(file->bytes, file->segments, file->entry, &file->multiboot, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    return g_steal_pointer(&file);
}

struct elf_file *elf_file_read(const char *path, const char *name, GError **error)
{
    GBytes *bytes = read_file(path, ELF_LIMIT, error);
    return bytes ? elf_file_new(bytes, path, name, error) : NULL;
}

struct elf_file *elf_file_map(const char *path)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
    return mapped ? elf_file_new(g_mapped_file_get_bytes(mapped), path, path, NULL) : NULL;
}

void elf_file_free(struct elf_file *file)
{
    g_bytes_unref(file->bytes);
    g_free(file->interpreter);
    g_ptr_array_unref(file->needed);
    g_ptr_array_unref(file->folders);
    g_array_unref(file->segments);
    g_clear_pointer(&file->multiboot, multiboot_free);
    g_free(file);
}
