#include "kernel/drivers/rtc.h"

#include "kernel/cpu/x86.h"

enum { INDEX = 0x70, DATA = 0x71 };
enum { SECOND = 0, MINUTE = 2, HOUR = 4, DAY = 7, MONTH, YEAR, RATE, MODE, EVENTS };
enum { RATE_128_HZ = 0x29, UPDATING = 0x80 };
enum { MODE_24_HOURS = 0x02, MODE_BINARY = 0x04, MODE_PULSES = 0x40 };
enum { EVENT_PULSE = 0x40, HOUR_AFTERNOON = 0x80 };
enum { PATIENCE = 1000000 };

static uint8_t get(uint8_t index)
{
    port_write8(INDEX, index);
    return port_read8(DATA);
}

static void set(uint8_t index, uint8_t value)
{
    port_write8(INDEX, index);
    port_write8(DATA, value);
}

static unsigned number(uint8_t byte)
{
    return get(MODE) & MODE_BINARY ? byte : (byte >> 4) * 10u + (byte & 15);
}

static unsigned hour(void)
{
    uint8_t byte = get(HOUR);
    if (get(MODE) & MODE_24_HOURS)
        return number(byte);
    return number(byte & ~HOUR_AFTERNOON) % 12 + (byte & HOUR_AFTERNOON ? 12 : 0);
}

/* The clock's years are 2000 to 2099, in which every fourth is a leap year. */
static unsigned days_since_1970(void)
{
    enum { DAYS_BEFORE_2000 = 10957 };
    static const uint16_t before_month[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    unsigned year = number(get(YEAR)), month = (number(get(MONTH)) - 1) % 12;
    unsigned leap_days = (year + (month >= 2 ? 4 : 3)) / 4;
    return DAYS_BEFORE_2000 + year * 365 + leap_days + before_month[month] + number(get(DAY)) - 1;
}

static uint64_t read_seconds(void)
{
    for (unsigned tries = 0; tries < PATIENCE && get(RATE) & UPDATING; tries++)
        continue;
    unsigned time = (hour() * 60 + number(get(MINUTE))) * 60 + number(get(SECOND));
    return days_since_1970() * 86400ull + time;
}

/* If the clock moves on between two of its fields, the reading is a minute or more off. */
uint64_t rtc_seconds(void)
{
    uint64_t first = read_seconds();
    return read_seconds() == first ? first : read_seconds();
}

/* The pulses ask for IRQ 8, which is never opened. Reading EVENTS clears it. */
void rtc_start_pulses(void)
{
    set(RATE, RATE_128_HZ);
    set(MODE, get(MODE) | MODE_PULSES);
    get(EVENTS);
}

bool rtc_wait_for_pulse(void)
{
    for (unsigned tries = 0; tries < PATIENCE; tries++) {
        uint8_t events = get(EVENTS);
        if (events & EVENT_PULSE)
            return events != PORT_ABSENT;
    }
    return false;
}
