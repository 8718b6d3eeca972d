#include "lib/views/screen/cp437.h"

enum { HIGH_HALF = 0x80 };

/* In the place of ASCII's control codes, and above ASCII. */
static const uint16_t LOW[] = u" ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
static const uint16_t HIGH[] = u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
                               u"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
                               u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
                               u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

static uint16_t to_unicode(uint8_t code)
{
    return code < ' ' ? LOW[code] : code < HIGH_HALF ? code : HIGH[code - HIGH_HALF];
}

uint8_t cp437_from_unicode(uint16_t character)
{
    if (character >= ' ' && character <= '~')
        return (uint8_t)character;
    for (unsigned code = UINT8_MAX; code; code--)
        if (to_unicode((uint8_t)code) == character)
            return (uint8_t)code;
    return character ? '?' : ' ';
}
