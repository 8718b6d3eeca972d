#include "plugin/kinds.h"

#include "lib/format/decode.h"
#include "plugin/cpu.h"

enum { PREFIX_REPEAT = 0xf3, TWO_BYTES = 0x0f };

static bool is_prefix(uint8_t byte)
{
    static const uint8_t prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                       0x66, 0x67, 0xf0, 0xf2, 0xf3};
    return memchr(prefixes, byte, sizeof prefixes) || (cpu->mode & MODE_64 && byte >> 4 == 4);
}

// clang-format off
static enum kind two_byte_kind(const uint8_t *opcode)
{
    switch (opcode[0]) {
    case 0x01:                       return opcode[1] == 0xf9 ? KIND_CLOCK : KIND_PAGING;
    case 0x22:                       return KIND_PAGING;
    case 0x31: case 0x32: case 0xc7: return KIND_CLOCK;
    case 0x10 ... 0x17: case 0x28 ... 0x2f: case 0x38 ... 0x3a: case 0x50 ... 0x7f:
    case 0xc2 ... 0xc6: case 0xd0 ... 0xff: return KIND_FLOATING;
    default:                         return KIND_PLAIN;
    }
}

static struct sort sort_opcode(const uint8_t *opcode, bool repeats)
{
    switch (opcode[0]) {
    case 0xe4: case 0xe5:                       return (struct sort){KIND_IN, true, opcode[1]};
    case 0xe6: case 0xe7:                       return (struct sort){KIND_OUT, true, opcode[1]};
    case 0xec: case 0xed: case 0x6c: case 0x6d: return (struct sort){.kind = KIND_IN};
    case 0xee: case 0xef: case 0x6e: case 0x6f: return (struct sort){.kind = KIND_OUT};
    case 0x00:           return (struct sort){.kind = opcode[1] ? KIND_PLAIN : KIND_ZEROS};
    case 0xf4:                                  return (struct sort){.kind = KIND_HALT};
    case 0xcf:                                  return (struct sort){.kind = KIND_IRET};
    case 0xc4: case 0xc5: case 0xd8 ... 0xdf:   return (struct sort){.kind = KIND_FLOATING};
    case TWO_BYTES:                 return (struct sort){.kind = two_byte_kind(opcode + 1)};
    case 0xa4: case 0xa5: case 0xaa: case 0xab:
        return (struct sort){.kind = repeats ? KIND_REPEAT : KIND_PLAIN};
    default:                                    return (struct sort){.kind = KIND_PLAIN};
    }
}
// clang-format on

struct sort sort_instruction(word_t linear)
{
    uint8_t bytes[LONGEST_INSTRUCTION + 3];
    memory_read(linear, bytes, sizeof bytes);
    unsigned prefixes = 0;
    while (prefixes < LONGEST_INSTRUCTION && is_prefix(bytes[prefixes]))
        prefixes++;
    return sort_opcode(bytes + prefixes, memchr(bytes, PREFIX_REPEAT, prefixes));
}

uint16_t sort_port(struct sort sort)
{
    return sort.names_port ? sort.port : (uint16_t)cpu->general[REG_DX];
}
